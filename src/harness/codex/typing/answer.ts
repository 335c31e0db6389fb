import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";
import type { Answer, PromptContent } from "../../../core/prompt.ts";
import type { Access } from "../modes.ts";
import { readApproval } from "../screen/approval.ts";
import { confirmsGaps, readFormPage } from "../screen/form.ts";
import { type Menu, readMenu } from "../screen/menu.ts";
import { PLAN_QUESTION } from "../screen/reading.ts";
import { interrupt } from "./controls.ts";
import { answerAsides, fillForm } from "./forms.ts";
import { closing, moveFocus, pressAt } from "./press.ts";
import { leavePlanMode } from "./settings.ts";

/** The message that Codex's own dialog sends. */
const GO_AHEAD = "Implement the plan.";

/** `access` is what the agent may do now, outside plan mode. */
export function answer(typist: Typist, prompt: PromptContent, given: Answer, access: Access): Promise<void> {
  // None of Codex's dialogs has a field for feedback.
  if (given.kind === "revise") typist.thenSend(given.text);
  if (prompt.kind === "plan") return answerPlan(typist, given, access);
  if (prompt.kind === "permission") return answerApproval(typist, prompt, given);
  if (prompt.kind === "dialog") return answerDialog(typist, prompt, given);

  const isAside = !readFormPage(typist.screen) && !confirmsGaps(typist.screen);
  if (given.kind === "form") return (isAside ? answerAsides : fillForm)(typist, prompt.questions, given.answers);
  return declineForm(typist, given);
}

async function declineForm(typist: Typist, given: Answer): Promise<void> {
  if (given.kind !== "reject" && given.kind !== "revise") throw unfit(given, "form");
  if (confirmsGaps(typist.screen)) await typist.press("Escape");
  await interrupt(typist);
}

async function answerPlan(typist: Typist, given: Answer, access: Access): Promise<void> {
  if (given.kind === "form" || given.kind === "choose") throw unfit(given, "plan");
  const closed = closing(typist);
  if (given.kind === "approve" && given.mode === access) {
    await pressAt(typist, PLAN_QUESTION, "1");
    await typist.until("the work to begin", () => closed() && typist.logged.some((fact) => fact.type === "user"));
    return;
  }
  await pressAt(typist, PLAN_QUESTION, "Escape");
  await typist.until("the plan's dialog to close", closed);
  if (given.kind === "approve") {
    // The dialog starts the work at once, so it cannot be used where the permissions must change first.
    await leavePlanMode(typist, given.mode);
    typist.thenSend(GO_AHEAD);
  }
}

async function answerApproval(
  typist: Typist,
  { choices }: PromptContent & { kind: "permission" },
  given: Answer,
): Promise<void> {
  const closed = closing(typist);
  const menu = readMenu(typist.screen.lines);
  const marker = menu && readApproval(typist.screen, menu, [])?.marker;
  const index = given.kind === "choose" ? given.index : -1;
  const choice = choices[index];
  if (!marker || (!choice && given.kind !== "reject" && given.kind !== "revise")) throw unfit(given, "permission");

  const hasEnded = (): boolean => typist.logged.some((fact) => fact.type === "turn_end");
  if (choice && (choice.effect !== "deny" || /continue without/.test(choice.label))) {
    await pressAt(typist, marker, String(index + 1));
    // The same command may be asked for twice in a row.
    await typist.until(
      "the approval to close",
      () => closed() || typist.logged.some(({ type }) => type === "tool_result"),
    );
    return;
  }
  await pressAt(typist, marker, "Escape");
  await typist.until("the approval to close", closed);
  // Esc ends the turn too, except where it only cancels a tool of an MCP server or a request for more access.
  if (choices.some(({ label }) => label.includes("tell Codex")))
    await typist.until("the turn to end", () => hasEnded() || typist.reading.state === "idle");
  else if (!hasEnded()) await interrupt(typist);
}

/** Some of Codex's menus act on a digit and some only move to it, but all take Enter. */
async function answerDialog(
  typist: Typist,
  { options }: PromptContent & { kind: "dialog" },
  given: Answer,
): Promise<void> {
  const closed = closing(typist);
  const focus = (): Menu["focus"] => readMenu(typist.screen.lines)?.focus;
  const marker = (): string => focus()?.row ?? "›";
  if (given.kind === "choose" && options[given.index] !== undefined) {
    await moveFocus(typist, marker, () => focus()?.number, given.index + 1);
    if (closed()) throw new PanewardError("refused", "Another dialog has opened.");
    await pressAt(typist, marker(), "Enter");
  } else if (given.kind === "reject") {
    // In its offer of a newer model, Esc takes whichever option has the focus.
    if (/enter\/esc/.test(readMenu(typist.screen.lines)?.footer ?? "")) throw unfit(given, "dialog");
    await pressAt(typist, marker(), "Escape");
  } else throw unfit(given, "dialog");
  await typist.until("the dialog to close", () => closed() || !focus());
}

function unfit({ kind }: Answer, what: string): PanewardError {
  return new PanewardError("refused", `This ${what} cannot be answered with "${kind}".`, "Pick one of its options.");
}
