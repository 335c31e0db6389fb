import { basename } from "node:path";
import type { PermissionChoice, PromptContent } from "../../../core/prompt.ts";
import type { Screen } from "../../../core/terminal.ts";
import type { ToolCall } from "../../../core/tool-call.ts";
import { gist } from "../../../core/typed-text.ts";
import { fingerprint } from "../../shared/fingerprint.ts";
import { styleAt, styledRows } from "../../shared/styled.ts";
import { type Action, isComputed } from "../log/requests.ts";
import type { Menu } from "./menu.ts";

const QUESTION = /^ {2}(Would you like to|Do you want to) /;
const TOOL_QUESTION = /^ {2}Field 1\/1/;
const COMMAND = "run the following command";
const CUT = /\[… \d+ lines?\][\s\S]*/;

/** The first that fits a label says what it does. One that none fits is only ever picked by its number. */
const EFFECTS: [RegExp, PermissionChoice["effect"]][] = [
  [/in the future|start with|^Always/, "wider"],
  [/^(No\b|Cancel$|Deny$)/, "deny"],
  [/^(Yes, proceed|Yes, just this once|Yes, grant these permissions for this turn|Allow)$/, "once"],
  [/(for|in) this (session|conversation)$|for these files$/, "run"],
];

/** Esc does this in every approval, also when its row is out of sight in a small pane. */
const REFUSAL: PermissionChoice = { label: "No, and tell Codex what to do differently", effect: "deny" };

export interface Approval {
  prompt: PromptContent & { kind: "permission" };
  key: string;
  /** A row that says what is asked for. */
  marker: string;
  /** The dialog's words, however they are wrapped. */
  words: string;
}

/**
 * Approvals are on the screen only. `actions` is what the log has as asked for, and gives their full text. The log
 * may drop an action while its dialog is still up, and then `previous`, the approval last seen, stands.
 */
export function readApproval(screen: Screen, menu: Menu, actions: Action[], previous?: Approval): Approval | null {
  const { above, options, footer } = menu;
  if (options[0]?.number !== 1 || !/to cancel/.test(footer)) return null;
  const rows = styledRows(screen.styled);
  // The command below the question may repeat it, but not in bold.
  const asked = above.findLastIndex((line, row) => QUESTION.test(line) && styleAt(rows[row] ?? [], 2)?.bold);
  const start =
    options[0].label === "Allow" ? above.findLastIndex((line) => TOOL_QUESTION.test(line)) + 1 || -1 : asked;
  if (start === -1) return null;

  const [question = "", ...paragraphs] = above
    .slice(start)
    .map((line) => line.slice(2))
    .join("\n")
    .trim()
    .split("\n\n");
  const title = question.replaceAll("\n", " ");
  const body = paragraphs.join("\n\n");
  const choices = options.map(({ label }) => choiceOf(label));
  if (!choices.some(({ effect }) => effect === "deny")) choices.push(REFUSAL);

  const computed = actions.filter(isComputed);
  // Where the dialog cuts a command off, a script that is not plain could run another with the same start.
  const inDoubt = computed.some(({ spelledOut }) => !spelledOut || (CUT.test(body) && title.includes(COMMAND)));
  const matching = inDoubt ? [] : actions.filter((action) => fits(action, title, body));
  const words = signs(title + body + options.map(({ label }) => label));
  // On a slow disk the dialog is ahead of the log. If it showed all that is asked, it need not be asked again.
  const wasAhead = previous?.prompt.calls.length === 0 && !CUT.test(body);
  if (words === previous?.words && (matching.length === 0 || wasAhead)) return previous;
  const calls = matching.flatMap(callsOf);
  const scripts = CUT.test(body) ? computed.map(({ script }) => `\n\nThe script that asks for it:\n${script}`) : [];
  const subject = matching.map(({ id }) => id).join() || `${actions[0]?.id} ${fingerprint(signs(title + body))}`;
  return {
    prompt: { kind: "permission", title, calls, text: calls.length > 0 ? undefined : body + scripts.join(""), choices },
    // If a resize reveals other choices, their positions change, and so it is asked anew.
    key: `approval ${subject} ${choices.map(({ effect }) => effect)}`,
    words,
    marker: above.slice(start).findLast((line) => /^ {2}(\$|Destination:) /.test(line)) ?? above[start] ?? "",
  };
}

function choiceOf(shown: string): PermissionChoice {
  const label = shown.replace(/ \((\w|esc)\)$/, "");
  return { label, effect: EFFECTS.find(([pattern]) => pattern.test(label))?.[1] ?? "wider" };
}

/** Whether the dialog, as far as it shows, can be about this action. */
function fits(action: Action, title: string, body: string): boolean {
  const isCut = CUT.test(body);
  if (action.kind === "command" && title.includes(COMMAND)) {
    const shown = signs(/^\$ ([\s\S]*)/m.exec(body.replace(CUT, ""))?.[1] ?? "");
    return isCut ? signs(action.command).startsWith(shown) : signs(action.command) === shown;
  }
  if (action.kind !== "patch" || !title.includes("make the following edits")) return false;
  return (
    isCut || action.calls.every((call) => !("path" in call) || gist(body).includes(gist(basename(call.path ?? ""))))
  );
}

/** The gist of a text, and the symbols that a shell obeys. */
function signs(text: string): string {
  return text.normalize("NFC").replace(/[^\p{L}\p{N}\p{P}!-~]+/gu, "");
}

function callsOf(action: Action): ToolCall[] {
  if (action.kind === "command") return [{ kind: "command", command: action.command, description: action.description }];
  return action.kind === "patch" ? action.calls : [];
}
