import type { Reading } from "../../../core/harness.ts";
import type { PromptContent } from "../../../core/prompt.ts";
import type { Screen } from "../../../core/terminal.ts";
import { gist } from "../../../core/typed-text.ts";
import type { Action } from "../log/requests.ts";
import type { Thread } from "../log/thread.ts";
import { type Approval, readApproval } from "./approval.ts";
import { type Box, hasAsides, hasBackgroundShell, readBox } from "./box.ts";
import { confirmsGaps, readAside, readFormPage } from "./form.ts";
import { type Menu, readMenu, textAbove } from "./menu.ts";
import { readTitle, type Title } from "./title.ts";

export const PLAN_QUESTION = "Implement this plan?";
const IMPLEMENT = "Yes, implement this plan";
const NO_LOGIN = "Choose how you want to use Codex";

/** What the logs add to the screen. */
export interface Knowledge extends Pick<Thread, "form" | "asides" | "plan"> {
  /** Of every thread, because a subagent's approvals show in the pane too. */
  actions: Action[];
  helpersAtWork: boolean;
  /** The approval that has been up until now. */
  approval?: Approval;
}

export function readScreen(screen: Screen, known: Knowledge): Reading & { approval?: Approval } {
  const title = readTitle(screen.title);
  const box = readBox(screen);
  const evidence = [`Title: ${screen.title}`];
  if (box) return readBeside(box, title, known, [...evidence, `Input box: ${box.marker}`]);

  const menu = readMenu(screen.lines);
  evidence.push(...screen.lines.filter(Boolean).slice(-8));
  const waiting = (key: string, prompt: PromptContent): Reading => ({ state: "waiting", key, prompt, evidence });

  const approval = menu && readApproval(screen, menu, known.actions, known.approval);
  const isPlan = menu?.options[0]?.label === IMPLEMENT;
  if (title?.activity === "asking") {
    if (approval) return { ...waiting(approval.key, approval.prompt), approval };
    if (known.form && (readFormPage(screen) || confirmsGaps(screen))) {
      return waiting(`form ${known.form.id}`, { kind: "question", questions: known.form.questions });
    }
    if (known.asides.length > 0 && readAside(screen)) return asidesReading(known, evidence);
  }
  if (isPlan && known.plan) {
    return waiting(`plan ${known.plan.id}`, { kind: "plan", plan: known.plan.text });
  }
  if (!title && screen.lines.some((line) => line.includes(NO_LOGIN))) {
    return { state: "failed", reason: "Codex is not logged in. Run `codex login`, then launch again.", evidence };
  }
  // Codex's own dialogs are gone from the log and the title a moment before they are gone from the screen.
  const isOwn = approval || isPlan || readFormPage(screen) || confirmsGaps(screen) || readAside(screen);
  if (menu?.focus && menu.options[0]?.number === 1 && !isOwn) return dialogReading(menu, evidence);
  const hasHints = screen.lines.some((line) => /\b(enter|esc)\b/i.test(line));
  return { state: title || hasHints ? "unknown" : "starting", evidence };
}

function readBeside(box: Box, title: Title | null, known: Knowledge, evidence: string[]): Reading {
  if (!title || title.activity === "starting") return { state: "starting", evidence };
  if (title.activity === "asking" && known.asides.length > 0 && hasAsides(box)) return asidesReading(known, evidence);
  if (title.activity !== "ready") return { state: "working", evidence };
  const background = known.helpersAtWork ? "subagent" : hasBackgroundShell(box) ? "shell" : undefined;
  return { state: "idle", background, evidence };
}

function asidesReading({ asides }: Knowledge, evidence: string[]): Reading {
  const prompt = { kind: "question" as const, questions: asides.map(({ question }) => question) };
  return { state: "waiting", key: `asides ${asides.at(-1)?.id}`, prompt, evidence };
}

function dialogReading(menu: Menu, evidence: string[]): Reading {
  const text = textAbove(menu);
  const options = menu.options.map(({ label }) => label);
  return {
    state: "waiting",
    key: `dialog ${gist(text + options)}`,
    prompt: { kind: "dialog", text, options },
    evidence,
  };
}
