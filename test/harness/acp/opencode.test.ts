import { acpHarness } from "../../../src/harness/acp/index.ts";
import stage from "../../../src/harness/opencode/stage.ts";
import { conformance } from "../../conformance/index.ts";

// Its subagents work, but their tokens are in no figure that it sends over the protocol.
conformance(acpHarness("opencode-acp"), {
  stage,
  programs: ["opencode"],
  lacks: ["usageLimit", "conversationList", "liveUsage", "subagents"],
});
