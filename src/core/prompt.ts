import type { ToolCall } from "./tool-call.ts";

export interface Question {
  header?: string;
  text: string;
  options: { label: string; description?: string }[];
  multiple: boolean;
  freeText: boolean;
}

export interface PermissionChoice {
  label: string;
  /** `run` lasts until the harness exits. `wider` outlives it or changes the mode, so it is only ever picked by number. */
  effect: "once" | "run" | "wider" | "deny";
}

/** Something the agent waits on. */
export type PromptContent =
  | { kind: "question"; questions: Question[] }
  | { kind: "plan"; plan: string }
  /** `calls` comes from the log; where the log has none, `text` is what the dialog shows. */
  | { kind: "permission"; title: string; calls: ToolCall[]; text?: string; choices: PermissionChoice[] }
  /** A screen that no reader knows. With no options, only raw keys answer it. */
  | { kind: "dialog"; text: string; options: string[] };

export type Decider = "person" | "orchestrator" | "paneward";

export type Prompt = PromptContent & {
  /** Short and never reused, so that a stale answer cannot settle a newer prompt. */
  id: string;
  /** Who it is put to. A person may answer any prompt; nobody else may approve one put to a person. */
  audience: Decider;
};

/** Positions count from 0. With no picks and no text, the question is skipped. */
export interface QuestionAnswer {
  picks: number[];
  text?: string;
}

export type Answer =
  | { kind: "form"; answers: QuestionAnswer[] }
  /** Approves a plan. `mode` is the permission mode that the work goes on in. */
  | { kind: "approve"; mode: "default" | "auto" | "bypassPermissions" }
  /** Turns down a plan or permission with feedback; the agent goes on. */
  | { kind: "revise"; text: string }
  /** Turns down a plan or permission, or declines a form; the agent stops. */
  | { kind: "reject" }
  /** Picks a permission's choice or a dialog's option, counting from 0. */
  | { kind: "choose"; index: number };

/** How the journal tells of a rejection, and of nothing else. */
export const REJECTED = "rejected";
/** What stands before the text of a request for changes. */
export const REVISED = "asked for changes: ";

/** Whether the answer turns the prompt down, with no feedback to go on from. */
export function isRejection(prompt: PromptContent, answer: Answer): boolean {
  if (answer.kind !== "choose") return answer.kind === "reject";
  return prompt.kind === "permission" && prompt.choices[answer.index]?.effect === "deny";
}

/** An answer in words, for the journal. */
export function describeAnswer(prompt: PromptContent, answer: Answer): string {
  switch (answer.kind) {
    case "approve":
      return "approved";
    case "reject":
      return REJECTED;
    case "revise":
      return `${REVISED}${answer.text}`;
    case "choose": {
      if (isRejection(prompt, answer)) return REJECTED;
      const label = labelsOf(prompt)[answer.index] ?? "";
      // An agent may give its options any label.
      return label === REJECTED ? `picked "${label}"` : label;
    }
    case "form":
      return (prompt.kind === "question" ? prompt.questions : [])
        .map((question, position) => {
          const { picks = [], text } = answer.answers[position] ?? {};
          const given = [...picks.map((pick) => question.options[pick]?.label), text].filter(Boolean);
          return `${question.header || question.text}: ${given.join(", ") || "skipped"}`;
        })
        .join("; ");
  }
}

function labelsOf(prompt: PromptContent): string[] {
  if (prompt.kind === "permission") return prompt.choices.map(({ label }) => label);
  return prompt.kind === "dialog" ? prompt.options : [];
}

/** What a permission asks for, in a form that is equal when the same is asked again. */
export function grantFor(prompt: PromptContent): string | undefined {
  if (prompt.kind !== "permission" || (prompt.calls.length === 0 && !prompt.text)) return undefined;
  return JSON.stringify([prompt.title, prompt.calls.length > 0 ? prompt.calls : prompt.text]);
}
