import { type Block, line } from "../../core/document.ts";
import type { CatalogEntry } from "../../operations/operation.ts";
import type { Flag } from "./flags.ts";
import type { Syntax } from "./parse.ts";

const PLACEHOLDERS: Record<string, string> = {
  cwd: "DIR",
  base: "BRANCH",
  budget: "USD",
  callback: "URL",
  every: "TIME",
  for: "WHAT",
  timeout: "TIME",
  prompt: "ID",
  resume: "SESSION",
  verify: "COMMAND",
};

const FIRST_STEPS = [
  'launch --name fix-auth "Fix the failing login test"',
  "approve -s fix-auth",
  'send -s fix-auth "Add a test for it too"',
  "list",
];

/** Every verb under its heading. `program` is what is typed before a verb. */
export function overviewHelp(verbs: CatalogEntry[], program: string): Block[] {
  return [
    line(`Usage: ${program} COMMAND [flags]`, "heading"),
    line("Runs coding agents in tmux panes, and relays their questions, plans and results."),
    ...[...Map.groupBy(verbs, (verb) => verb.group)].flatMap(([group, members]) => section(group, summaries(members))),
    ...section("Examples", examples(FIRST_STEPS, program)),
    ...footer(program),
  ];
}

/** The verbs that share a first word, such as `goal`. */
export function familyHelp(verbs: CatalogEntry[], program: string): Block[] {
  return [summaries(verbs), ...footer(program)];
}

export function verbHelp(syntax: Syntax, program: string): Block[] {
  const { entry, operation } = syntax;
  return [
    line(`Usage: ${usageOf(syntax, program)}`, "heading"),
    line(entry.summary),
    ...(entry.aliases ? [line(`Also: ${entry.aliases.join(", ")}`, "muted")] : []),
    line(""),
    { kind: "fields", rows: parameterRows(syntax) },
    ...section("Examples", examples(operation.examples, program)),
  ];
}

/** How each parameter is typed, and what it means. */
export function parameterRows({ flags, positional }: Syntax): [string, string][] {
  const isWords = (flag: Flag): boolean => flag === positional && flag.field !== "session";
  return flags
    .toSorted((a, b) => Number(isWords(b)) - Number(isWords(a)))
    .map((flag) =>
      isWords(flag) ? [placeholderOf(flag), explain({ ...flag, repeats: false })] : [signatureOf(flag), explain(flag)],
    );
}

export function usageOf({ entry, positional }: Syntax, program: string): string {
  const words = positional && `${placeholderOf(positional)}${positional.repeats ? "…" : ""}`;
  return `${program} ${entry.name} [flags]${words ? (positional.required ? ` ${words}` : ` [${words}]`) : ""}`;
}

function signatureOf(flag: Flag): string {
  const negates = flag.type === "boolean" && flag.fallback === true;
  const names = `${flag.short ? `-${flag.short}, ` : ""}--${negates ? "[no-]" : ""}${flag.name}`;
  return flag.type === "boolean" ? names : `${names} ${placeholderOf(flag)}`;
}

/** A flag's description, with what its schema adds. */
function explain({ description, choices, repeats, fallback }: Flag): string {
  const shown = ["string", "number"].includes(typeof fallback);
  return [
    description,
    choices && `One of ${choices.join(", ")}.`,
    repeats && "May be repeated.",
    shown && `Default: ${fallback}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function placeholderOf({ name, type }: Flag): string {
  return PLACEHOLDERS[name] ?? (type === "number" ? "N" : (name.split("-").at(-1) ?? name).toUpperCase());
}

function section(title: string, body: Block): Block[] {
  return [line(""), line(title, "heading"), body];
}

function examples(commands: string[], program: string): Block {
  return { kind: "code", text: commands.map((command) => `${program} ${command}`).join("\n") };
}

function summaries(verbs: CatalogEntry[]): Block {
  return { kind: "fields", rows: verbs.map(({ name, summary }) => [name, summary]) };
}

function footer(program: string): Block[] {
  const text = `"${program} COMMAND --help" shows a command's flags and examples. Every command takes --json.`;
  return [line(""), line(text, "muted")];
}
