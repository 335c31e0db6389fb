import harness from "../../../src/harness/codex/index.ts";
import { conformance } from "../../conformance/index.ts";

conformance(harness, { asksIn: "plan" });
