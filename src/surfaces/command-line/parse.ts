import * as z from "zod/mini";
import type { Block } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { didYouMean } from "../../core/suggest.ts";
import type { CatalogEntry, Operation } from "../../operations/operation.ts";
import { type Flag, flagsOf } from "./flags.ts";
import { familyHelp, overviewHelp, usageOf, verbHelp } from "./help.ts";
import { readArgv, readLine, type Values } from "./input.ts";
import { type Word, wordsOfArgv, wordsOfLine } from "./words.ts";

/** What one surface offers. */
export interface Dialect {
  /** What is typed before a verb. */
  program: string;
  verbs: CatalogEntry[];
  /** Flags that the surface handles itself. `file` stands in for the verb's text. */
  ownFields?(entry: CatalogEntry, operation: Operation): z.core.$ZodShape;
}

/** How one verb is typed. */
export interface Syntax {
  entry: CatalogEntry;
  operation: Operation;
  flags: Flag[];
  positional: Flag | undefined;
}

export interface Call {
  kind: "call";
  entry: CatalogEntry;
  operation: Operation;
  input: Values;
  /** The values of the surface's own flags. */
  own: Values;
  json: boolean;
}

export type Command = Call | { kind: "help"; blocks: Block[] };

const COMMON_FIELDS = {
  json: optional("Print the result as JSON.", z.boolean()),
  help: optional("Show this help.", z.boolean()),
};
const HELP = /^(?:help|(?:--|[—–])help|-h)$/i;
const FORM_ANSWER = /^(?:#?\d+(?:[\s,]|$)|["“”„«'‘]|(?:skip|submit)\s*(?:,|$))/i;

/** Reads the arguments that a shell has split. Throws a `usage` error for what it cannot read. */
export function parseArgv(argv: string[], dialect: Dialect): Promise<Command> {
  return parse(wordsOfArgv(argv), dialect, readArgv);
}

/** Reads the text after `/acc`. With no verb, `1, "name", skip` answers a form. */
export function parseLine(typed: string, dialect: Dialect): Promise<Command> {
  const text = typed.trim();
  const line = FORM_ANSWER.test(text) ? `form ${text}` : text;
  return parse(wordsOfLine(line), dialect, (...rest) => readLine(line, ...rest));
}

export async function syntaxOf(entry: CatalogEntry, dialect: Dialect): Promise<Syntax> {
  const { default: operation } = await entry.load();
  const flags = flagsOf({ ...operation.input.shape, ...dialect.ownFields?.(entry, operation), ...COMMON_FIELDS });
  // `acc status fix-auth` is what people type.
  const positional = flags.find(({ field }) => field === (operation.positional ?? "session"));
  return { entry, operation, flags, positional };
}

async function parse(typed: Word[], dialect: Dialect, read: typeof readArgv): Promise<Command> {
  const { program, verbs } = dialect;
  const asksHelp = HELP.test(typed[0]?.text ?? "help");
  const words = asksHelp ? typed.slice(1) : typed;
  const at = leadingFlags(words);
  const [first, second] = words.slice(at, at + 2).map(({ text }) => text.toLowerCase());
  const named = (name: string): CatalogEntry | undefined =>
    verbs.find((verb) => verb.name === name || verb.aliases?.includes(name));
  if (first === undefined) return { kind: "help", blocks: overviewHelp(verbs, program) };

  const pair = named(`${first} ${second}`);
  const entry = pair ?? named(first);
  if (!entry) {
    const family = verbs.filter(({ name }) => name.startsWith(`${first} `));
    if (family.length === 0) throw unknownVerb(first, dialect);
    if (!HELP.test(second ?? "help")) throw unknownVerb(`${first} ${second}`, { program, verbs: family });
    return { kind: "help", blocks: familyHelp(family, program) };
  }

  const syntax = await syntaxOf(entry, dialect);
  const { operation, flags, positional } = syntax;
  const { json, help, ...values } = asksHelp
    ? { help: true, json: false }
    : read(words.toSpliced(at, pair ? 2 : 1), flags, positional);
  if (help) return { kind: "help", blocks: verbHelp(syntax, program) };

  const { input = [], own = [] } = Object.groupBy(Object.entries(values), ([field]) =>
    field in operation.input.shape ? "input" : "own",
  );
  const missing = flags.find(
    (flag) => flag.required && !(flag.field in values || (flag === positional && "file" in values)),
  );
  if (missing) {
    const what = missing === positional ? `its ${missing.name}` : `--${missing.name}`;
    const example = operation.examples[0] ? `\nExample: ${program} ${operation.examples[0]}` : "";
    throw new PanewardError("usage", `${entry.name} needs ${what}.`, `Usage: ${usageOf(syntax, program)}${example}`);
  }
  return {
    kind: "call",
    entry,
    operation,
    input: Object.fromEntries(input),
    own: Object.fromEntries(own),
    json: json === true,
  };
}

/** How many words the flags take that may also stand before the verb: `--json` and `-s NAME`. */
function leadingFlags(words: Word[]): number {
  let at = 0;
  while (/^(--json|-s|--session)$/.test(words[at]?.text ?? "")) at += words[at]?.text === "--json" ? 1 : 2;
  return at;
}

function unknownVerb(typed: string, { program, verbs }: Dialect): PanewardError {
  const names = verbs.flatMap(({ name, aliases = [] }) => [name, name.replace(/ .*/, ""), ...aliases]);
  const suggestion = didYouMean(typed, names);
  return new PanewardError(
    "usage",
    `There is no command "${typed.slice(0, 60)}".`,
    `${suggestion ? `${suggestion} ` : ""}"${program} help" lists the commands.`,
  );
}
