import { type Block, line } from "../../core/document.ts";
import type { CatalogEntry } from "../../operations/operation.ts";
import type { Flag } from "./flags.ts";
import type { Syntax } from "./parse.ts";

const FIRST_STEPS = [
  "launch --name fix-auth Fix the failing login test",
  "approve -s fix-auth",
  "send -s fix-auth Add a test for it too",
  "list",
];

/** Every verb under its heading. `program` is what is typed before a verb. */
export function overviewHelp(verbs: CatalogEntry[], program: string): Block[] {
  return [
    line(`Usage: ${program} COMMAND [flags]`, "heading"),
    line("Runs coding agents in tmux panes, and relays their questions, plans and results."),
    ...[...Map.groupBy(verbs, (verb) => verb.group)].flatMap(([group, members]) =>
      section(group, { kind: "fields", rows: members.map(({ name, summary }) => [name, summary]) }),
    ),
    ...section("Examples", examples(FIRST_STEPS, program)),
    line(""),
    line(`"${program} COMMAND --help" shows a command's flags and examples. Every command takes --json.`, "muted"),
  ];
}

export function verbHelp(syntax: Syntax, program: string): Block[] {
  const { entry, operation, flags, positional } = syntax;
  const listed = flags.filter((flag) => flag.field !== operation.positional || flag.field === "session");
  return [
    line(`Usage: ${usageOf(syntax, program)}`, "heading"),
    line(entry.summary),
    ...(entry.aliases ? [line(`Also: ${entry.aliases.join(", ")}`, "muted")] : []),
    line(""),
    {
      kind: "fields",
      rows: [
        ...(positional && !listed.includes(positional)
          ? [[placeholderOf(positional), explain(positional)] as [string, string]]
          : []),
        ...listed.map((flag): [string, string] => [signatureOf(flag), explain(flag)]),
      ],
    },
    ...(operation.examples.length > 0 ? section("Examples", examples(operation.examples, program)) : []),
  ];
}

export function usageOf({ entry, positional }: Syntax, program: string): string {
  const words = positional && `${placeholderOf(positional)}${positional.repeats ? "…" : ""}`;
  return `${program} ${entry.name} [flags]${words ? (positional.required ? ` ${words}` : ` [${words}]`) : ""}`;
}

export function signatureOf(flag: Flag): string {
  const negates = flag.type === "boolean" && flag.fallback === true;
  const names = `${flag.short ? `-${flag.short}, ` : ""}--${negates ? "[no-]" : ""}${flag.name}`;
  return flag.type === "boolean" ? names : `${names} ${placeholderOf(flag)}`;
}

/** A flag's description, with what its schema adds. */
export function explain({ description, choices, repeats, fallback }: Flag): string {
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

export function placeholderOf({ name, type }: Flag): string {
  return type === "number" ? "N" : (name.split("-").at(-1) ?? name).toUpperCase();
}

function section(title: string, body: Block): Block[] {
  return [line(""), line(title, "heading"), body];
}

function examples(commands: string[], program: string): Block {
  return { kind: "code", text: commands.map((command) => `${program} ${command}`).join("\n") };
}
