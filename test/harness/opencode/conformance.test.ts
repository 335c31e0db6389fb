import harness from "../../../src/harness/opencode/index.ts";
import { conformance } from "../../conformance/index.ts";

conformance(harness);
