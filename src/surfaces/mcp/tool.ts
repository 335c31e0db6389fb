import type { Context } from "../../operations/operation.ts";
import type { JsonSchema } from "../contracts.ts";

export interface Tool {
  name: string;
  description: string;
  input: JsonSchema;
  output: JsonSchema;
  readOnly: boolean;
  call(input: unknown, context: Context): Promise<unknown>;
}
