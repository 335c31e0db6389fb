import * as z from "zod/mini";
import { PanewardError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";

/** Parses `value`, or throws a `usage` error that names each wrong key. `subject` says where the value came from. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const result = z.safeParse(schema, value, { reportInput: true, error: expectation });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).flatMap((issue) => {
    const at = (...more: string[]): string => [...issue.path, ...more].join(".");
    if (issue.code === "unrecognized_keys") {
      const known = keysAt(schema, issue.path);
      return issue.keys.slice(0, 5).map((key) => `There is no "${at(key)}". ${didYouMean(key, known) ?? ""}`.trim());
    }
    return `${at() ? `"${at()}"` : "It"}${/^[A-Z]/.test(issue.message) ? ": " : " "}${issue.message}`;
  });
  throw new PanewardError("usage", `${subject}: ${problems.join(" ")}`);
}

function expectation(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing.";
  const given = `not ${JSON.stringify(issue.input).slice(0, 60)}.`;
  switch (issue.code) {
    case "invalid_type":
      return `must be ${{ int: "a whole number", boolean: "true or false", array: "a list", object: "an object", record: "an object" }[issue.expected as string] ?? `a ${issue.expected}`}, ${given}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}, ${given}`;
    case "too_small":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}, ${given}`
        : "cannot be empty.";
    case "too_big":
      return issue.origin === "number"
        ? `must be at most ${issue.maximum}, ${given}`
        : `is longer than ${issue.maximum}.`;
    default:
      return `cannot be ${given.slice("not ".length)}`;
  }
}

/** The keys that the object at `path` may have. */
function keysAt(schema: z.core.$ZodType | undefined, path: PropertyKey[]): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (!def) return [];
  if (def.type === "lazy") return keysAt(def.getter(), path);
  if ("innerType" in def) return keysAt(def.innerType, path);
  if (def.type === "record") return keysAt(def.valueType, path.slice(1));
  if (def.type === "array") return keysAt(def.element, path.slice(1));
  if (def.type !== "object") return [];
  return path.length === 0 ? Object.keys(def.shape) : keysAt(def.shape[String(path[0])], path.slice(1));
}
