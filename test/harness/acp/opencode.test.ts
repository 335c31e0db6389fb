import { acpHarness } from "../../../src/harness/acp/index.ts";
import stage from "../../../src/harness/opencode/stage.ts";
import { conformance } from "../../conformance/index.ts";

conformance(acpHarness("opencode-acp"), {
  stage,
  programs: ["opencode"],
  lacks: ["usageLimit", "conversationList", "liveUsage"],
});
