import { acpHarness } from "../../../src/harness/acp/index.ts";
import stage from "../../../src/harness/acp/qwen-stage.ts";
import { conformance } from "../../conformance/index.ts";

conformance(acpHarness("qwen"), { stage, lacks: ["usageLimit", "conversationList"] });
