import { PanewardError } from "../../core/errors.ts";
import type { Answer, PermissionChoice, PromptContent, QuestionAnswer } from "../../core/prompt.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import type { Form, Order, PermissionRequest } from "./link.ts";

const TITLES: Record<string, string> = {
  shell: "Run a command",
  edit: "Edit files",
  read: "Read a file",
  webfetch: "Fetch a page",
  websearch: "Search the web",
  subagent: "Start a subagent",
  external_directory: "Reach outside the project",
};

/** A dialog's own "no" stops only a subagent, and leaves the turn recorded as running for OpenCode to resume later. */
const DECLINE: Order = { do: "interrupt" };
const GO_AHEAD = "The plan is approved. Carry it out.";

/** `logged` is the call that raised the request. It may be a script, which asks for each thing that it does. */
export function permissionPrompt(request: PermissionRequest, logged: ToolCall[]): PromptContent {
  const { action, resources, save = [], metadata } = request;
  const patches = (metadata?.files ?? []).flatMap(({ file, patch }): ToolCall[] =>
    patch ? [{ kind: "patch", path: file, diff: patch.slice(Math.max(0, patch.search(/^@@/m))) }] : [],
  );
  const exact = logged.length > 0 && logged.every(({ kind }) => kind !== "other");
  // The diff shows what the arguments do not: every place replaced, and what a write overwrites.
  const calls = patches.length > 0 ? patches : logged;
  const subjects = resources.filter((resource) => resource !== "*").join(", ");
  const title = TITLES[action] ?? `Use ${action}`;
  const patterns = save.includes("*") ? action : save.join(", ");
  const always: PermissionChoice = { label: `Always allow in this project: ${patterns}`, effect: "wider" };
  return {
    kind: "permission",
    title: subjects && (!exact || action === "external_directory") ? `${title}: ${subjects}` : title,
    calls,
    choices: [
      { label: "Allow once", effect: "once" },
      ...(save.length > 0 ? [always] : []),
      { label: "Reject", effect: "deny" },
    ],
  };
}

export function formPrompt({ fields }: Form): PromptContent {
  return {
    kind: "question",
    questions: fields.map(({ title, description, type, options = [], custom }) => ({
      ...(title && { header: title }),
      text: description ?? title ?? "",
      options: options.map(({ label, description }) => ({ label, ...(description && { description }) })),
      multiple: type === "multiselect",
      freeText: custom === true,
    })),
  };
}

export function permissionOrder(request: PermissionRequest, choices: PermissionChoice[], answer: Answer): Order {
  if (answer.kind === "reject") return DECLINE;
  if (answer.kind === "revise") return { do: "permit", request, decision: "reject", feedback: answer.text };
  const choice = answer.kind === "choose" ? choices[answer.index] : undefined;
  if (!choice) throw unfit(answer, "permission");
  if (choice.effect === "deny") return DECLINE;
  return { do: "permit", request, decision: choice.effect === "wider" ? "always" : "once" };
}

export function formOrder(form: Form, answer: Answer): Order {
  if (answer.kind === "reject") return DECLINE;
  if (answer.kind !== "form") throw unfit(answer, "question");
  const entries = form.fields.flatMap(({ key, type, options = [] }, position) => {
    const { picks, text }: QuestionAnswer = answer.answers[position] ?? { picks: [] };
    const values = [...new Set([...picks.flatMap((pick) => options[pick]?.value ?? []), ...(text ? [text] : [])])];
    return values.length === 0 ? [] : [[key, type === "multiselect" ? values : values.join(", ")]];
  });
  return { do: "fill", form, answer: Object.fromEntries(entries) };
}

/** OpenCode has no plan dialog: the answer is the next message, to the agent that should act on it. */
export function planOrder(plan: string, answer: Answer): Order {
  if (answer.kind === "approve") return { do: "settle", plan, next: { agent: "build", text: GO_AHEAD } };
  if (answer.kind === "revise") return { do: "settle", plan, next: { agent: "plan", text: answer.text } };
  if (answer.kind === "reject") return { do: "settle", plan };
  throw unfit(answer, "plan");
}

function unfit(answer: Answer, prompt: string): PanewardError {
  return new PanewardError("refused", `"${answer.kind}" does not answer this ${prompt}.`);
}
