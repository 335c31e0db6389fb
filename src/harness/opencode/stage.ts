import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Act, Part, Stage } from "../../core/stage.ts";

const PROVIDER = "mock";

const stage: Stage = {
  protocol: "openai-chat",
  models: [`${PROVIDER}/m1`, `${PROVIDER}/m2`],

  async setUp({ home, modelUrl }) {
    const variants = ["low", "medium", "high"].map((id) => ({ id, settings: { reasoningEffort: id } }));
    const settings = {
      model: stage.models[0],
      providers: {
        [PROVIDER]: {
          package: "aisdk:@ai-sdk/openai-compatible",
          settings: { baseURL: `${modelUrl}/v1`, apiKey: "made-up" },
          models: { m1: { variants }, m2: { variants } },
        },
      },
      // OpenCode has no list of commands that are harmless in themselves.
      permissions: ["echo *", "sleep *"].map((resource) => ({ action: "shell", resource, effect: "allow" })),
      experimental: { todo: true },
    };
    const dir = join(home, ".config", "opencode");
    await mkdir(dir, { recursive: true });
    await writeFile(join(dir, "opencode.json"), JSON.stringify(settings, null, 2));
    return { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_FREE_MODELS: "1" };
  },

  sideCall({ tools, userTexts }) {
    if (userTexts.at(-1)?.startsWith("You MUST summarize the conversation"))
      return "## Objective\n- A scripted summary";
    return tools.length === 0 ? "A scripted task" : undefined;
  },

  perform: (act) => [[partFor(act)]],

  usageLimit: (resetsAt) => ({
    status: 429,
    headers: { "retry-after": String(Math.max(1, Math.ceil((resetsAt - Date.now()) / 1000))) },
    body: {
      error: { type: "GoUsageLimitError", message: "Usage limit reached." },
      metadata: { resetsAt: new Date(resetsAt).toISOString() },
    },
  }),
};

function partFor(act: Act): Part {
  const call = (name: string, input: Record<string, unknown>): Part => ({ type: "call", name, input });
  switch (act.kind) {
    case "ask":
      return call("question", {
        questions: act.questions.map(({ header, text, options, multiple }) => ({
          header,
          question: text,
          options: options.map((label) => ({ label, description: `Go with ${label}` })),
          multiple,
        })),
      });
    case "plan":
      return { type: "text", text: act.plan };
    case "run":
      return call("shell", { command: act.command });
    case "write":
      return call("write", { path: act.path, content: act.content });
    case "edit":
      return call("edit", { path: act.path, oldString: act.before, newString: act.after });
    case "read":
      return call("read", { path: act.path });
    case "tasks":
      return call("todowrite", { todos: act.tasks.map(({ title, status }) => ({ content: title, status })) });
    case "subagent":
      return call("subagent", { agent: "general", description: act.description, prompt: act.prompt });
  }
}

export default stage;
