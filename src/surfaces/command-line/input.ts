import { PanewardError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { type Flag, folded, parseValue } from "./flags.ts";
import type { Word } from "./words.ts";

export type Values = Record<string, unknown>;

type Token =
  | { kind: "flag"; index: number; typed: string; flag: Flag | undefined; value: string | undefined }
  | { kind: "word"; index: number; word: Word }
  | { kind: "end"; index: number };

const FLAG_SHAPE = /^(--?|[—–])([a-z][\w-]*)(?:=(.*))?$/is;

/** Reads an argv, where flags may stand anywhere before `--`. */
export function readArgv(words: Word[], flags: Flag[], positional: Flag | undefined): Values {
  return valuesOf(tokensOf(words, flags), flags, positional);
}

/**
 * Reads a chat line. Free text runs from its first word to the end of the line, exactly as typed,
 * so that `launch run git push --force` cannot turn on a flag of `launch`.
 */
export function readLine(line: string, words: Word[], flags: Flag[], positional: Flag | undefined): Values {
  const tokens = tokensOf(words, flags);
  const start = tokens.findIndex((token) => token.kind === "word");
  const first = tokens[start];
  const isFreeText = positional?.type === "string" && !positional.repeats && positional.field !== "session";
  if (first?.kind !== "word" || !isFreeText) return valuesOf(tokens, flags, positional);

  // A phone turns the `--` that ends the flags into a long dash.
  if (/^[—–]$/.test(first.word.text) && !first.word.quoted && tokens[start - 1]?.kind !== "end") {
    return readLine(line, words.with(first.index, { ...first.word, text: "--" }), flags, positional);
  }

  const head = tokens.slice(0, start);
  const isFlag = (token: Token): boolean => token.kind === "flag" && token.flag !== undefined;
  const tail = tokens.slice(tokens.findLastIndex((token) => !isFlag(token)) + 1);
  const isOneWord = start + 1 + tail.length === tokens.length;
  // A form's quotes are part of its answer.
  const keepsQuotes = positional.field === "answers";
  if (isOneWord && !keepsQuotes) return valuesOf(tokens, flags, positional);

  const [stray] = tail.flatMap((token) => {
    const harmless = token.kind !== "flag" || keepsQuotes || token.flag?.field === "session";
    return harmless ? [] : [token.typed];
  });
  if (stray) {
    throw new PanewardError(
      "usage",
      `It is not clear whether ${stray} is a flag or the end of the ${positional.name}.`,
      `Put flags before the ${positional.name}, or put -- before it to keep every word as text.`,
    );
  }
  const text = line.slice(first.word.at, tail[0] && words[tail[0].index]?.at).trimEnd();
  return valuesOf([...head, ...tail, { ...first, word: { ...first.word, text } }], flags, positional);
}

/** Node's `parseArgs` would do, but for its time on a long message, and its stack, which overflows after `--`. */
function tokensOf(words: Word[], flags: Flag[]): Token[] {
  const tokens: Token[] = [];
  let ended = false;
  for (const [index, word] of words.entries()) {
    const token: Token = ended ? { kind: "word", index, word } : tokenOf(word, index, flags);
    const last = tokens.at(-1);
    const awaitsValue = last?.kind === "flag" && last.flag && last.flag.type !== "boolean" && last.value === undefined;
    if (awaitsValue && token.kind === "word") last.value = word.text;
    else tokens.push(token);
    ended ||= token.kind === "end";
  }
  return tokens;
}

/** A word may be text even if it starts with a dash, as in `- fix it`. */
function tokenOf(word: Word, index: number, flags: Flag[]): Token {
  if (word.text === "--" && !word.quoted) return { kind: "end", index };
  const [, dashes, name = "", value] = FLAG_SHAPE.exec(word.text) ?? [];
  if (!dashes || word.quoted) return { kind: "word", index, word };
  const token = { kind: "flag", index, typed: dashes + name } as const;
  const wanted = folded(name);
  const flag = flags.find((candidate) => folded(candidate.name) === wanted || candidate.short === wanted);
  if (flag || value !== undefined) return { ...token, flag, value };
  const negated = flags.find((candidate) => candidate.type === "boolean" && `no${folded(candidate.name)}` === wanted);
  return { ...token, flag: negated, value: "false" };
}

function valuesOf(tokens: Token[], flags: Flag[], positional: Flag | undefined): Values {
  const values: Values = {};
  const set = (flag: Flag, text: string): void => {
    const value = parseValue(flag, text);
    const before = values[flag.field];
    if (flag.repeats && Array.isArray(before)) before.push(value);
    else if (flag.repeats) values[flag.field] = [value];
    else if (before === undefined || before === value) values[flag.field] = value;
    else throw new PanewardError("usage", `The ${flag.name} is given twice.`, "Give it once.");
  };

  const texts: string[] = [];
  for (const token of tokens) {
    if (token.kind === "word") texts.push(token.word.text);
    if (token.kind !== "flag") continue;
    if (!token.flag) throw unknownFlag(token.typed, flags);
    const text = token.value ?? (token.flag.type === "boolean" ? "true" : undefined);
    if (text === undefined) throw new PanewardError("usage", `${token.typed} needs a value.`, token.flag.description);
    set(token.flag, text);
  }
  if (texts.length === 0) return values;
  if (!positional || (positional.field === "session" && texts.length > 1)) {
    throw new PanewardError(
      "usage",
      `"${texts.join(" ")}" is more than this command takes.`,
      "Add --help to see what it takes.",
    );
  }
  for (const text of positional.repeats ? texts : [texts.join(" ")]) set(positional, text);
  return values;
}

function unknownFlag(typed: string, flags: Flag[]): PanewardError {
  const hint = didYouMean(
    typed.replace(/^[-—–]+/, "--"),
    flags.map(({ name }) => `--${name}`),
  );
  return new PanewardError(
    "usage",
    `This command has no flag ${typed}.`,
    hint ?? "Add --help to see its flags. If it is part of your text, put -- before the text.",
  );
}
