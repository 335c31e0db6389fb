import type { ElicitationPropertySchema, ElicitationSchema } from "@agentclientprotocol/sdk";
import { PanewardError } from "../../core/errors.ts";
import type { Question, QuestionAnswer } from "../../core/prompt.ts";

/** A field for each question's options, and one for its free text. None is required, since any may be skipped. */
export function schemaOf(questions: Question[]): ElicitationSchema {
  const properties: Record<string, ElicitationPropertySchema> = {};
  for (const [position, { header, text, options, multiple, freeText }] of questions.entries()) {
    const choices = options.map(({ label, description }, pick) => ({
      const: String(pick + 1),
      title: label,
      description,
    }));
    const about = { title: header || text, description: text };
    if (choices.length > 0) {
      const values = multiple ? { type: "array", items: { anyOf: choices } } : { type: "string", oneOf: choices };
      properties[`q${position}`] = { ...about, ...values };
    }
    if (freeText) {
      const own = choices.length > 0 ? { title: `${about.title} (other)`, description: "Your own answer" } : about;
      properties[`q${position}_custom`] = { type: "string", ...own };
    }
  }
  return { type: "object", properties };
}

export function answersIn(questions: Question[], content: Record<string, unknown>): QuestionAnswer[] {
  return questions.map(({ options, multiple, freeText }, position) => {
    const picks = [...new Set([content[`q${position}`] ?? []].flat().map((value) => Number(value) - 1))];
    const text = String(content[`q${position}_custom`] ?? "").trim() || undefined;
    if (picks.some((pick) => !options[pick]) || (!multiple && picks.length > 1) || (text && !freeText)) {
      throw new PanewardError("usage", `Answer ${position + 1} does not fit its question.`);
    }
    // A client may have preselected an option beside which the person wrote.
    return { picks: text && !multiple ? [] : picks, text };
  });
}
