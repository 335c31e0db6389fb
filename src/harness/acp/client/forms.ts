import type {
  ElicitationContentValue,
  ElicitationPropertySchema,
  ElicitationSchema,
  EnumOption,
} from "@agentclientprotocol/sdk";
import { PanewardError } from "../../../core/errors.ts";
import type { Question, QuestionAnswer } from "../../../core/prompt.ts";

/** The keywords of every type of field, as far as they are used here. */
interface Schema {
  type: string;
  title?: string | null;
  description?: string | null;
  default?: ElicitationContentValue | null;
  enum?: string[] | null;
  oneOf?: EnumOption[] | null;
  anyOf?: EnumOption[];
  items?: Schema;
  minimum?: number | null;
  maximum?: number | null;
}

type Content = Record<string, ElicitationContentValue>;

export interface Form {
  questions: Question[];
  /** Throws `refused` for answers that the form does not take. */
  fill(answers: QuestionAnswer[]): Content;
}

/** OpenCode offers free text for the field `x` as a second field. */
const OWN_TEXT = "_custom";
const YES_OR_NO: EnumOption[] = [
  { const: "true", title: "Yes" },
  { const: "false", title: "No" },
];

/** An elicitation as questions. One without fields only wants a go-ahead. */
export function formOf(message: string, { properties = {}, required }: ElicitationSchema): Form {
  const fields = (Object.entries(properties) as [string, ElicitationPropertySchema & Schema][])
    .filter(([key]) => !(key.endsWith(OWN_TEXT) && key.slice(0, -OWN_TEXT.length) in properties))
    .map(([key, schema]) => ({ key, schema, options: optionsOf(schema), ownText: key + OWN_TEXT in properties }));
  if (fields.length === 0) {
    return {
      questions: [{ text: message, options: [{ label: "Continue" }], multiple: false, freeText: false }],
      fill: ([answer]) => (answer?.picks.length ? {} : refuse(1, "must be Continue. Else decline the form.")),
    };
  }
  // A single word, such as "Questions", is only a heading.
  const lead = /\s/.test(message.trim()) ? message : undefined;

  return {
    questions: fields.map(({ key, schema, options, ownText }, index) => ({
      header: (schema.description && schema.title) || undefined,
      text: [index === 0 && lead, schema.description || schema.title || key].filter(Boolean).join("\n"),
      options: options.map(({ title, description }) => ({ label: title, description: description ?? undefined })),
      multiple: schema.type === "array",
      freeText: ownText || options.length === 0,
    })),
    fill(answers) {
      const entries = fields.flatMap(({ key, schema, options, ownText }, index) => {
        const { picks = [], text } = answers[index] ?? {};
        const picked = picks.flatMap((pick) => options[pick]?.const ?? []);
        const given = valueFor(schema, picked, ownText ? undefined : text, index + 1);
        const value = given ?? (text ? undefined : (schema.default ?? undefined));
        if (value === undefined && !text && required?.includes(key)) refuse(index + 1, "cannot be skipped.");
        return [
          [key, value],
          [key + OWN_TEXT, ownText ? text : undefined],
        ];
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
  };
}

function optionsOf(schema: Schema): EnumOption[] {
  if (schema.type === "boolean") return YES_OR_NO;
  const { oneOf, anyOf, enum: values } = schema.items ?? schema;
  return oneOf ?? anyOf ?? values?.map((value) => ({ const: value, title: value })) ?? [];
}

function valueFor(
  { type, minimum, maximum }: Schema,
  picked: string[],
  text: string | undefined,
  position: number,
): ElicitationContentValue | undefined {
  if (picked.length > 0) return type === "array" ? picked : type === "boolean" ? picked[0] === "true" : picked[0];
  if (!text || (type !== "number" && type !== "integer")) return text || undefined;
  const number = Number(text);
  if (!(type === "integer" ? Number.isInteger : Number.isFinite)(number)) {
    refuse(position, `must be a ${type === "integer" ? "whole " : ""}number.`);
  }
  if (number < (minimum ?? number)) refuse(position, `must be at least ${minimum}.`);
  if (number > (maximum ?? number)) refuse(position, `must be at most ${maximum}.`);
  return number;
}

function refuse(position: number, problem: string): never {
  throw new PanewardError("refused", `Answer ${position} ${problem}`);
}
