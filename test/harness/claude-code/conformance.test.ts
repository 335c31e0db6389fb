import harness from "../../../src/harness/claude-code/index.ts";
import { conformance } from "../../conformance/index.ts";

conformance(harness);
