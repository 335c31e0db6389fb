import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Act, ModelRequest, Part, Stage } from "../../core/stage.ts";

const KEY = "QWEN_SCRIPTED_KEY";

const stage: Stage = {
  protocol: "openai-chat",
  models: ["m1", "m2"],

  async setUp({ home, modelUrl }) {
    const capabilities = {
      reasoning: { profile: "openai-effort", efforts: ["low", "medium", "high"], defaultEffort: "medium" },
    };
    const settings = {
      security: { auth: { selectedType: "openai" } },
      model: { name: stage.models[0] },
      modelProviders: {
        openai: stage.models.map((id) => ({ id, envKey: KEY, baseUrl: `${modelUrl}/v1`, capabilities })),
      },
      tools: { todoWrite: { enabled: true } },
      permissions: { allow: ["Agent"] },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      privacy: { usageStatisticsEnabled: false },
    };
    await mkdir(join(home, ".qwen"), { recursive: true });
    await writeFile(join(home, ".qwen", "settings.json"), JSON.stringify(settings, null, 2));
    return { [KEY]: "made-up" };
  },

  sideCall({ system, tools, userTexts }) {
    if (`${system}${userTexts.at(-1)}`.includes("<state_snapshot>")) {
      return "<state_snapshot>A scripted summary</state_snapshot>";
    }
    return tools.length <= 1 ? "A scripted task" : undefined;
  },

  perform: (act, request) => [[partFor(act, request)]],

  usageLimit: () => ({ status: 429, body: { error: { code: "insufficient_quota", message: "Quota exceeded." } } }),
};

function partFor(act: Act, request: ModelRequest): Part {
  const call = (name: string, input: Record<string, unknown>): Part => ({ type: "call", name, input });
  switch (act.kind) {
    case "ask":
      return call("ask_user_question", {
        questions: act.questions.map(({ header, text, options, multiple = false }) => ({
          header,
          question: text,
          options: options.map((label) => ({ label, description: `Go with ${label}` })),
          multiSelect: multiple,
        })),
      });
    case "plan":
      return call("exit_plan_mode", { plan: act.plan });
    case "run":
      return call("run_shell_command", { command: act.command, is_background: false });
    case "write":
      return call("write_file", { file_path: absolute(act.path, request), content: act.content });
    case "edit":
      return call("edit", { file_path: absolute(act.path, request), old_string: act.before, new_string: act.after });
    case "read":
      return call("read_file", { file_path: absolute(act.path, request) });
    case "tasks":
      return call("todo_write", {
        todos: act.tasks.map(({ title, status }, index) => ({ id: String(index), content: title, status })),
      });
    case "subagent":
      return call("agent", { subagent_type: "general-purpose", description: act.description, prompt: act.prompt });
  }
}

/** Its tools take no relative path. It tells the model its folder in the first message. */
function absolute(path: string, { userTexts }: ModelRequest): string {
  return resolve(/working in the directory: (.+)/.exec(userTexts.join("\n"))?.[1] ?? "/", path);
}

export default stage;
