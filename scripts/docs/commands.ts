import type { CatalogEntry } from "../../src/operations/operation.ts";
import { fenced } from "../../src/render/fences.ts";
import { SHELL, SURFACE_VERBS } from "../../src/surfaces/cli/dialect.ts";
import { parameterRows, usageOf } from "../../src/surfaces/command-line/help.ts";
import { syntaxOf } from "../../src/surfaces/command-line/parse.ts";
import { code, page, table } from "./page.ts";

const INTRODUCTION = `\`acc COMMAND\` in a shell, \`/acc COMMAND\` in an OpenClaw chat and \`openclaw acc COMMAND\` do the same thing.
\`paneward\` is a second name for \`acc\`.

## In every command

- \`-s\`, \`--session\` takes a name, an id or a unique start of an id. Without it, a command means the conversation's
  session or the only live one, and otherwise lists those to choose from. A command that takes no other words takes the
  session as a word: \`acc status fix-auth\`.
- \`--json\` prints the result as one line of JSON, and \`events\` one line for each event. An error is
  \`{"error": {"code", "message", "hint"}}\` on standard output, with its text on standard error as well.
- \`--help\` shows the flags and examples.
- \`--\` ends the flags.
- Names of commands and flags, and values from a fixed list, may be in any letter case. A long dash stands for \`--\`.
- Colour is used only on a terminal, and not when \`NO_COLOR\` is set.

| Exit code | \`error.code\` | Meaning |
|---|---|---|
| 0 | | Done |
| 1 | \`failed\` | It was tried and did not work |
| 2 | \`usage\` | The command or its input is wrong; nothing was done |
| 3 | \`not_found\` | No such session or file |
| 4 | \`refused\` | Not allowed, or not possible in this state |
| 5 | \`timed_out\` | The time allowed ran out |
| 129, 130, 143 | | Ended by a signal, such as Ctrl-C. Sessions go on |

## Text

In a shell, the words after the flags are joined with spaces. \`--file PATH\` reads the text from a UTF-8 or UTF-16 file
instead, and \`--file -\` from standard input, up to 1 MB.

In chat, the text runs from its first word to the end of the message exactly as typed, so it needs no quotes. Flags go
before it. A flag inside the text is text; one at its very end, other than \`-s NAME\`, is refused as ambiguous.

## Answering a form

Give one answer for each question, with commas or line breaks between them: \`acc form '2, "1 3", "gate, way"'\`.

| Answer | Meaning |
|---|---|
| \`2\` | The second option. Where another option is labelled "2", write \`#2\` |
| \`postgres\` | The option with that label, in any case, with or without "(Recommended)" |
| \`"1 3"\`, \`1 3\`, \`auth + logs\` | Several options, where the question allows it |
| \`"gate, way"\` | Your own text. Quotes are needed if it holds a comma or is a number |
| \`1 3 "and metrics"\` | Options and text together, where the question allows it |
| \`skip\` | No answer to this question |
| \`submit\` | No answer to the remaining questions |

A wrong answer is refused by its position before any key is typed.

## On a terminal

\`acc launch\` follows the session until its job ends. Type a number to pick from a menu, the answers to a form, or what to
change in a plan; any other line is sent to the agent. Ctrl-C or Ctrl-D stops following and leaves the worker running.
With \`--detach\`, \`--json\` or no terminal, it returns once the task is delivered.

\`acc attach\` attaches to the pane, from inside another tmux too. With no terminal it prints the command that would.`;

export async function commandsPage(): Promise<string> {
  const groups = [...Map.groupBy(SHELL.verbs, (verb) => verb.group)];
  const link = ({ name }: CatalogEntry): string => `[${name}](#${name.replace(" ", "-")})`;
  const contents = groups.map(([group, verbs]) => [group, verbs.map(link).join(", ")]);
  const sections = groups.map(async ([group, verbs]) => [
    `## ${group}`,
    ...(await Promise.all(verbs.map(verbSection))),
  ]);
  return page(
    "Commands",
    table(["Group", "Commands"], contents),
    INTRODUCTION,
    ...(await Promise.all(sections)).flat(),
  );
}

async function verbSection(entry: CatalogEntry): Promise<string> {
  const syntax = await syntaxOf(entry, SHELL);
  const flags = syntax.flags.filter(({ field }) => field !== "json" && field !== "help");
  const rows = parameterRows({ ...syntax, flags }).map(([signature, meaning]) => [code(signature), meaning]);
  const aliases = entry.aliases ? ` Also ${entry.aliases.map(code).join(", ")}.` : "";
  const place = entry.only || SURFACE_VERBS.includes(entry) ? " Only in a shell." : "";
  return [
    `### ${entry.name}`,
    `${entry.summary}${aliases}${place}`,
    code(usageOf(syntax, "acc")),
    rows.length > 0 && table(["Argument", "Meaning"], rows),
    fenced(syntax.operation.examples.map((example) => `acc ${example}`).join("\n"), "sh"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
