import * as z from "zod/mini";
import { CATALOG } from "../operations/catalog/index.ts";
import type { CatalogEntry, Operation } from "../operations/operation.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema & { type: "object" };

/** A verb as another program sees it. */
export interface Contract {
  entry: CatalogEntry;
  input: JsonSchema;
  output: JsonSchema;
}

/** The verbs that other programs may call. */
export const PUBLIC_VERBS: CatalogEntry[] = CATALOG.filter((entry) => !entry.only);

export function publicContracts(): Promise<Contract[]> {
  return Promise.all(PUBLIC_VERBS.map(async (entry) => ({ entry, ...schemasOf((await entry.load()).default) })));
}

/** An output is described as loosely as an input would be, so that a new field breaks no client. */
export function schemasOf({ input, output }: Pick<Operation, "input" | "output">): Omit<Contract, "entry"> {
  const convert = (schema: z.ZodMiniType): JsonSchema => {
    const { $schema: _, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
    // A union of objects has no `type` of its own, and MCP asks for one.
    return { ...converted, type: "object" };
  };
  return { input: convert(input), output: convert(output) };
}
