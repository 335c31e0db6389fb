import * as z from "zod/mini";

/** Attaches the sentence that help, tool schemas, the manifest and the docs all show. */
export function described<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  return schema.check(z.describe(description));
}

export function optional<Schema extends z.ZodMiniType>(description: string, schema: Schema): z.ZodMiniOptional<Schema> {
  return labelled(description, z.optional(schema));
}

export function defaulted<Schema extends z.ZodMiniType>(
  description: string,
  schema: Schema,
  value: z.util.NoUndefined<z.output<Schema>>,
): z.ZodMiniDefault<Schema> {
  return labelled(description, z._default(schema, value));
}

/** For a schema that nothing else holds. It spares the copy that `described` makes, which every command would pay for. */
function labelled<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  z.globalRegistry.add(schema as z.ZodMiniType, { description });
  return schema;
}
