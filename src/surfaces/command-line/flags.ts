import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";

/** One field of an operation's input, as it is typed. */
export interface Flag {
  field: string;
  /** Without its dashes. */
  name: string;
  short?: string;
  /** The zod type of one value. Whatever is not a string, number, boolean or enum is typed as JSON. */
  type: string;
  choices?: string[];
  repeats: boolean;
  required: boolean;
  description: string;
  fallback?: unknown;
}

const SHORT_NAMES: Record<string, string> = { session: "s", follow: "f", help: "h" };

/** `maxContinues` is typed as `max-continues`. */
export function flagName(field: string): string {
  return field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function flagsOf(shape: z.core.$ZodShape): Flag[] {
  return Object.entries(shape).map(([field, schema]) => {
    const flag: Flag = {
      field,
      name: flagName(field),
      short: SHORT_NAMES[field],
      type: "",
      repeats: false,
      required: true,
      description: "",
    };
    describe(flag, schema);
    return flag;
  });
}

/** Works inwards through a schema's wrappers. */
function describe(flag: Flag, schema: z.core.$ZodType): void {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  flag.description ||= z.globalRegistry.get(schema)?.description ?? "";
  flag.type = def.type;
  if (def.type === "optional" || def.type === "default") flag.required = false;
  if (def.type === "default") flag.fallback = def.defaultValue;
  if (def.type === "array") flag.repeats = true;
  if (def.type === "enum") flag.choices = Object.values(def.entries).map(String);
  const inner = "innerType" in def ? def.innerType : def.type === "array" ? def.element : def.type === "pipe" && def.in;
  if (inner) describe(flag, inner);
}

/** Turns what was typed into the field's JSON value. */
export function parseValue(flag: Flag, text: string): unknown {
  const wrong = (wanted: string, hint?: string): PanewardError =>
    new PanewardError("usage", `--${flag.name} takes ${wanted}, not "${text}".`, hint);
  switch (flag.type) {
    case "string":
      return text;
    case "boolean":
      if (!/^(true|yes|on|false|no|off)$/i.test(text)) throw wrong("no value, or true or false");
      return /^(true|yes|on)$/i.test(text);
    case "number":
      if (!/^\s*(-|\$)?(\d+\.?\d*|\.\d+)\s*$/.test(text)) throw wrong("a number");
      return Number(text.replace("$", ""));
    case "enum": {
      const choices = flag.choices ?? [];
      const choice = choices.find((candidate) => folded(candidate) === folded(text));
      if (choice === undefined) throw wrong(`one of ${choices.join(", ")}`, didYouMean(text, choices));
      return choice;
    }
    default:
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
  }
}

/** `acceptEdits`, `accept-edits` and `ACCEPT_EDITS` are one name. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}
