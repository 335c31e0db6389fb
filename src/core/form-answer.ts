import { PanewardError } from "./errors.ts";
import type { Question, QuestionAnswer } from "./prompt.ts";
import { straighten } from "./typed-text.ts";

/** What was typed for one question: `1 3 "and more"` has both halves. */
interface Part {
  bare: string;
  quoted?: string;
}

interface Reading extends QuestionAnswer {
  /** Free text without quotes, which could as well be a remark to the agent. */
  loose?: boolean;
}

const HOW =
  'Give one answer per question, with commas between: a number, a label, "1 3" for several, "your own text", or skip.';
const NUMBERS = /^#?\d+(?:[\s,+&]+#?\d+)*\.?$/;
const MAX_LABEL_COMMAS = 8;

/** Reads a line such as `2, "1 3", "gate, way"`. `submit` skips the questions that are left. */
export function parseFormAnswer(text: string, questions: Question[]): QuestionAnswer[] {
  return readForm(text, questions).map(({ loose: _, ...answer }) => answer);
}

/** Whether the text can only be an answer: options, `skip` or quoted text, for every question. */
export function isPlainlyFormAnswer(text: string, questions: Question[]): boolean {
  try {
    return readForm(text, questions).every((reading) => !reading.loose);
  } catch {
    return false;
  }
}

/** What to type for an option, counting from 0: its number, unless that is another option's label. */
export function typedPick(question: Question, index: number): string {
  const number = String(index + 1);
  return [index, -1].includes(findLabel(question, number)) ? number : `#${number}`;
}

function readForm(typed: string, questions: Question[], unwrapped = false): Reading[] {
  const text = typed.trim();
  if (!text) throw new PanewardError("usage", "The answer is empty.", HOW);
  const parts = splitParts(text);
  const [first] = parts;
  // A line copied from a shell into a chat still has the shell's quotes around it.
  if (!unwrapped && parts.length === 1 && !first?.bare && first?.quoted && /^['‘]/.test(text)) {
    if (questions.length > 1 || /^["“]/.test(first.quoted)) return readForm(first.quoted, questions, true);
  }

  const readings = questions.map((question, index): Reading => {
    if (isKeyword(parts[0], "submit", question)) return { picks: [] };
    const part = questions.length === 1 ? takeAll(parts, question, text) : take(parts, question);
    if (part) return readPart(part, question, index + 1);
    const problem = `is missing: the form has ${questions.length} questions.`;
    throw wrongAnswer(question, index + 1, problem, `${HOW} End with submit to skip the rest.`);
  });
  if (parts.length === 1 && isKeyword(parts[0], "submit")) parts.pop();
  if (parts.length > 0) {
    const count = questions.length === 1 ? "one question" : `${questions.length} questions`;
    throw new PanewardError("usage", `Answer ${questions.length + 1} is one too many: the form has ${count}.`, HOW);
  }
  return readings;
}

/** Splits at commas and line breaks. A quote ends only where its answer does, so it may hold quotes itself. */
function splitParts(text: string): Part[] {
  const parts: Part[] = [];
  const opening = /((?:#?\d+[ +&]+)*)(["“”„«]|['‘’])/y;
  const separator = /[,，\r\n]|$/g;
  const gap = /\s*[,，]?\s*/y;
  let singleQuotesClose = true;
  for (let at = 0; at < text.length; at += matchAt(gap, text, at)?.[0].length ?? 0) {
    const [opened, bare = "", quote = ""] = matchAt(opening, text, at) ?? [];
    const single = /['‘’]/.test(quote);
    if (opened && (singleQuotesClose || !single)) {
      const closing = single ? /['‘’](?=[^\S\n]*(?:[,，\n]|$))/g : /["“”»](?=[^\S\n]*(?:[,，\n]|$))/g;
      const end = matchAt(closing, text, at + opened.length)?.index;
      if (end !== undefined) {
        parts.push({ bare: bare.replaceAll(/[+&]/g, " ").trim(), quoted: text.slice(at + opened.length, end) });
        at = end + 1;
        continue;
      }
      if (!single) {
        throw new PanewardError(
          "usage",
          `Answer ${parts.length + 1} opens a quote that does not close at its end.`,
          HOW,
        );
      }
      singleQuotesClose = false;
    }
    const end = matchAt(separator, text, at)?.index ?? text.length;
    parts.push({ bare: text.slice(at, end).trim() });
    at = end;
  }
  return parts;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The next answer. A label such as `Yes, please` needs no quotes. */
function take(parts: Part[], question: Question): Part | undefined {
  for (let count = Math.min(parts.length, MAX_LABEL_COMMAS); count > 1; count--) {
    const run = parts.slice(0, count);
    const bare = run.map((part) => part.bare).join(", ");
    if (run.every((part) => part.quoted === undefined) && findLabel(question, bare) !== -1) {
      parts.splice(0, count);
      return { bare };
    }
  }
  return parts.shift();
}

/** With one question, commas may also join several picks or stand in free text. */
function takeAll(parts: Part[], question: Question, text: string): Part | undefined {
  const submits = isKeyword(parts.at(-1), "submit", question);
  const own = submits ? parts.slice(0, -1) : parts;
  if (own.length > 1 && own.every((part) => part.quoted === undefined)) {
    const joined = own.map((part) => part.bare).join(", ");
    const listsOptions = NUMBERS.test(joined) || findPicks(question, joined) !== undefined;
    const isProse = !submits && !NUMBERS.test(own[0]?.bare ?? "") && !isKeyword(own[0], "skip");
    if (listsOptions ? question.multiple : isProse) {
      parts.length = 0;
      return { bare: listsOptions ? joined : text };
    }
  }
  return take(parts, question);
}

function readPart(part: Part, question: Question, position: number): Reading {
  const wrong = (problem: string, hint = HOW): PanewardError => wrongAnswer(question, position, problem, hint);
  const { options, multiple, freeText } = question;
  const quoted = part.quoted !== undefined;
  const text = (part.quoted ?? part.bare).trim();
  if (!text) throw wrong("is empty.");
  if (isKeyword(part, "skip", question)) return { picks: [] };
  if (quoted && part.bare) {
    if (!multiple || !freeText) throw wrong("has both an option and text, but this question takes one answer.");
    return { picks: readPart({ bare: part.bare }, question, position).picks, text };
  }

  const labelled = findLabel(question, text);
  if (labelled !== -1 && (quoted || !NUMBERS.test(text))) return { picks: [labelled] };
  for (const number of NUMBERS.test(text) ? (text.match(/(?<![#\d])\d+/g) ?? []) : []) {
    const [numbered, named] = [Number(number) - 1, findLabel(question, number)];
    if (named === -1 || named === numbered || !options[numbered]) continue;
    throw wrong(
      `could be option ${number} ("${options[numbered].label}") or the option labelled "${number}".`,
      `Write #${number} for the first, or #${named + 1} for the second.`,
    );
  }

  const picks = findPicks(question, text);
  if (picks && (multiple || picks.length === 1)) return { picks };
  if (picks && (NUMBERS.test(text) || !freeText))
    throw wrong(`picks ${picks.length} options, but only one may be picked.`);
  const isOwnNumber = freeText && (options.length === 0 || (quoted && !multiple));
  if (NUMBERS.test(text) && !isOwnNumber) {
    const stray = text.match(/\d+/g)?.find((number) => !options[Number(number) - 1]);
    throw wrong(`names option ${stray}, but the options run from 1 to ${options.length}.`);
  }
  if (!freeText) throw wrong("is none of the options, and this question takes no text of your own.");
  return { picks: [], text, loose: !quoted };
}

/** Shows the question again. */
function wrongAnswer({ text, options }: Question, position: number, problem: string, hint: string): PanewardError {
  const listed = options.map(({ label }, index) => `  ${index + 1}. ${label}`);
  return new PanewardError("usage", [`Answer ${position} ${problem}`, text, ...listed].join("\n"), hint);
}

/** Reads the whole text as a list of numbers and labels, if it is one. */
function findPicks({ options }: Question, text: string): number[] | undefined {
  // The longest name wins; among equals, a number does.
  const names = [
    ...options.flatMap((_, index) => [`#${index + 1}`, `${index + 1}`].map((name) => ({ name, index }))),
    ...options.flatMap(({ label }, index) => namesOf(label).map((name) => ({ name, index }))),
  ]
    .filter(({ name }) => name)
    .sort((a, b) => b.name.length - a.name.length);
  const list = normalise(text);
  const gap = /[ ,+&]+(?:and )?|$/y;
  const picks = new Set<number>();
  for (let at = 0; at < list.length; ) {
    const found = names.find(({ name }) => list.startsWith(name, at) && matchAt(gap, list, at + name.length));
    if (!found) return undefined;
    picks.add(found.index);
    at = gap.lastIndex;
  }
  return picks.size > 0 ? [...picks].sort((a, b) => a - b) : undefined;
}

function findLabel({ options }: Question, text: string): number {
  const exact = options.findIndex(({ label }) => label === text);
  const wanted = normalise(text);
  return exact !== -1 || !wanted ? exact : options.findIndex(({ label }) => namesOf(label).includes(wanted));
}

function namesOf(label: string): string[] {
  const name = normalise(label);
  return [name, name.replace(/ \(recommended\)$/, "")];
}

/** An option that is called "Skip" or "Submit" wins over the keyword. */
function isKeyword(part: Part | undefined, keyword: string, question?: Question): boolean {
  if (!part || part.quoted !== undefined || normalise(part.bare) !== keyword) return false;
  return !question || findLabel(question, keyword) === -1;
}

/** Phones add a capital and a full stop. */
function normalise(text: string): string {
  return straighten(text.normalize("NFKC")).toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");
}
