import type { Reading } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import type { InputBox } from "../shared/composer.ts";
import type { View } from "./link.ts";
import type { Standing } from "./log.ts";
import { formPrompt, permissionPrompt } from "./prompts.ts";
import { agentShown } from "./screen.ts";

/** What is known beside the screen. */
export interface Knowledge {
  /** Absent until the plugin runs. */
  view?: View;
  standing?: Pick<Standing, "thread" | "working">;
  /** The logged call behind `view.permission`. */
  asked: ToolCall[];
}

/** The input box, if it would take a paste. A request that is about to replace it means no. */
export function openBox(screen: Screen, view?: View): InputBox | null {
  const agent = agentShown(screen);
  if (view?.draft === undefined || view.permission || view.form || !agent) return null;
  return { draft: view.draft.trim(), marker: `${agent} ·` };
}

/** No prompt is taken from the screen, so nothing that the agent writes can pass for one. */
export function readingOf(screen: Screen, { view, standing, asked }: Knowledge): Reading {
  if (!view) {
    // The user's own may be the one, with ours still to come.
    const failed = screen.lines.find((line) => /⊙ \d+ plugins? failed/.test(line));
    return { state: failed ? "unknown" : "starting", evidence: ["paneward's plugin has not loaded.", failed ?? ""] };
  }
  const { failure, permission, form } = view;
  if (failure) return { state: "failed", reason: failure, evidence: [failure] };
  if (!standing || view.home === undefined)
    return { state: "starting", evidence: ["The conversation is not open yet."] };
  if (permission) {
    const evidence = [`OpenCode holds permission request ${permission.id} (${permission.action}).`];
    return { state: "waiting", key: permission.id, prompt: permissionPrompt(permission, asked), evidence };
  }
  if (form?.metadata?.kind === "question") {
    return { state: "waiting", key: form.id, prompt: formPrompt(form), evidence: [`OpenCode holds form ${form.id}.`] };
  }
  if (form || view.inForm) return { state: "unknown", evidence: ["A form is up that is no question."] };
  if (standing.working) return { state: "working", evidence: ["The database shows a turn running or about to."] };

  const { plan, jobs } = standing.thread;
  const running = Object.values(jobs);
  const background = running.includes("subagent") ? "subagent" : running[0];
  if (plan?.presented && plan.id !== view.settledPlan && !view.home && background !== "subagent") {
    const evidence = [`The plan agent ended its turn with message ${plan.id}.`];
    return { state: "waiting", key: plan.id, prompt: { kind: "plan", plan: plan.text }, evidence };
  }
  const box = openBox(screen, view);
  if (!box) return { state: "unknown", evidence: ["The input box is hidden, or does not have the keyboard."] };
  return {
    state: "idle",
    background,
    evidence: ["The database shows no turn running.", `The input box is drawn: ${box.marker}`],
  };
}
