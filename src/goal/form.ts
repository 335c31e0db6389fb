import type { Question, QuestionAnswer } from "../core/prompt.ts";
import { DECIDE_YOURSELF } from "./wording.ts";

/** The mark that agents put on an option, as in `Postgres (Recommended)`; never the word within a sentence. */
const RECOMMENDED = /[([]recommended[)\]]|^recommended(\s*[:.,–—-]|$)|[,.–—-]\s*recommended\.?$/i;

/** The answer that needs no judgement: what the agent recommends, else that it should decide. */
export function answerAlone({ options, multiple, freeText }: Question): QuestionAnswer {
  const picks = options.flatMap(({ label, description = "" }, index) =>
    RECOMMENDED.test(label) || RECOMMENDED.test(description) ? [index] : [],
  );
  if (picks.length > 0) return { picks: multiple ? picks : picks.slice(0, 1) };
  return freeText ? { picks: [], text: DECIDE_YOURSELF } : { picks: [] };
}
