import { join } from "node:path";
import type { Task } from "../../core/tool-call.ts";
import { pathsIn, readJson } from "./files.ts";
import type { ToolUse, TranscriptRecord } from "./records.ts";
import { objects, words } from "./tool-calls.ts";

export type NumberedTask = Task & { id: string };

/** The list after a call that succeeded; undefined if the call has nothing to do with it. */
export function tasksAfter(
  tasks: NumberedTask[],
  { name, input }: ToolUse,
  result: TranscriptRecord["toolUseResult"],
): NumberedTask[] | undefined {
  if (name === "TodoWrite") return objects(input.todos).map((todo, index) => taskOf(index, todo.content, todo.status));
  if (name === "TaskCreate") return [...tasks, taskOf(result?.task?.id, input.subject, "pending")];
  if (name !== "TaskUpdate") return undefined;
  return tasks.flatMap((task) => {
    if (task.id !== String(input.taskId)) return task;
    return input.status === "deleted" ? [] : taskOf(task.id, input.subject ?? task.title, input.status ?? task.status);
  });
}

/** The list that a resumed conversation carries on with. */
export function storedTasks(config: string, conversationId: string): NumberedTask[] {
  return pathsIn(join(config, "tasks", conversationId))
    .filter((path) => path.endsWith(".json"))
    .flatMap((path) => objects([readJson(path)]))
    .map(({ id, subject, status }) => taskOf(id, subject, status))
    .sort((a, b) => Number(a.id) - Number(b.id));
}

function taskOf(id: unknown, title: unknown, status: unknown): NumberedTask {
  const begun = status === "in_progress" || status === "completed";
  return { id: String(id), title: words(title), status: begun ? status : "pending" };
}
