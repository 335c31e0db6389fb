import { invoke } from "../../operations/invoke.ts";
import { publicContracts } from "../contracts.ts";
import type { Tool } from "./tool.ts";

/** One tool for each verb: `goal start` is `goal_start`. */
export async function catalogTools(): Promise<Tool[]> {
  return (await publicContracts()).map(({ entry, input, output }) => ({
    name: entry.name.replace(/[ -]/g, "_"),
    description: entry.summary,
    input,
    output,
    readOnly: entry.readOnly ?? false,
    call: (given, context) => invoke(entry.name, given, context),
  }));
}
