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

/** An answer in words, for the journal. */
export function describeAnswer(prompt: PromptContent, answer: Answer): string {
  switch (answer.kind) {
    case "approve":
      return "approved";
    case "reject":
      return "rejected";
    case "revise":
      return `asked for changes: ${answer.text}`;
    case "choose": {
      if (prompt.kind === "dialog") return prompt.options[answer.index] ?? "";
      const choice = prompt.kind === "permission" ? prompt.choices[answer.index] : undefined;
      return choice?.effect === "deny" ? "rejected" : (choice?.label ?? "");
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

/** What a permission asks for, in a form that is equal when the same is asked again. */
export function grantFor(prompt: PromptContent): string | undefined {
  if (prompt.kind !== "permission" || (prompt.calls.length === 0 && !prompt.text)) return undefined;
  return JSON.stringify([prompt.title, prompt.calls.length > 0 ? prompt.calls : prompt.text]);
}
