import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Act, ModelRequest, Part, Stage } from "../../core/stage.ts";
import type { Task } from "../../core/tool-call.ts";
import { tagged } from "./records.ts";
import { PLAN_TOOL, QUESTION_TOOL } from "./tool-calls.ts";

const stage: Stage = {
  protocol: "anthropic-messages",
  models: ["claude-sonnet-4-5", "claude-opus-4-6"],

  async setUp({ home, modelUrl }) {
    const seen = { hasCompletedOnboarding: true, hasSeenAutoDefaultNotice: true };
    await writeFile(join(home, ".claude.json"), JSON.stringify(seen));
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_MODEL: stage.models[0],
      // Only a subscription's limits are reported as such.
      CLAUDE_CODE_OAUTH_TOKEN: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      CLAUDE_CODE_MAX_RETRIES: "2",
      DISABLE_AUTOUPDATER: "1",
    };
  },

  sideCall({ tools, userTexts }) {
    const last = userTexts.at(-1) ?? "";
    if (last.includes("create a detailed summary of the conversation")) {
      return "<summary>The conversation so far.</summary>";
    }
    // A review runs as a subagent, whose findings the agent passes on.
    if (last.includes('<summary>Agent "/code-review')) return tagged(last, "result");
    return tools.length === 0 ? "{}" : undefined;
  },

  perform,

  usageLimit: (resetsAt) => ({
    status: 429,
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(Math.ceil(resetsAt / 1000)),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
    body: { type: "error", error: { type: "rate_limit_error", message: "The usage limit is reached." } },
  }),
};

function perform(act: Act, request: ModelRequest): Part[][] {
  // Claude Code may add its reminders to a tool's result.
  const told = [request.system, ...request.userTexts, ...request.toolResults.map(({ text }) => text)].join("\n");
  const history = JSON.stringify(request.body.messages);
  const pathOf = (path: string): string => {
    const folder = lastMatch(told, /Primary working directory: (.+?)(?: \(was .*\))?$/gm);
    if (!folder) throw new Error("Claude Code named no working directory.");
    return resolve(folder, path);
  };
  // Claude Code changes no file that it has not read.
  const change = (name: string, file_path: string, input: object) => [
    ...(existsSync(file_path) && !history.includes(JSON.stringify({ file_path }).slice(1, -1))
      ? [[call("Read", { file_path })]]
      : []),
    [call(name, { file_path, ...input })],
  ];

  switch (act.kind) {
    case "ask": {
      const questions = act.questions.map(({ header, text, options, multiple = false }) => ({
        header,
        question: text,
        options: options.map((label) => ({ label, description: "" })),
        multiSelect: multiple,
      }));
      return [[call(QUESTION_TOOL, { questions })]];
    }
    case "plan": {
      const file = lastMatch(told, /(\/\S*\/plans\/[\w-]+\.md)/g);
      if (!file) throw new Error("Claude Code named no plan file. Is it in plan mode?");
      return [...change("Write", file, { content: act.plan }), [call(PLAN_TOOL, {})]];
    }
    case "run":
      return [[call("Bash", { command: act.command })]];
    case "write":
      return change("Write", pathOf(act.path), { content: act.content });
    case "edit":
      return change("Edit", pathOf(act.path), { old_string: act.before, new_string: act.after });
    case "read":
      return [[call("Read", { file_path: pathOf(act.path) })]];
    case "tasks":
      return [taskCalls(act.tasks, request)];
    case "subagent":
      return [[call("Agent", { description: act.description, prompt: act.prompt })]];
  }
}

/** Tasks are numbered in the order they are made. */
function taskCalls(tasks: Task[], { toolResults }: ModelRequest): Part[] {
  const made = toolResults.flatMap(({ text }) => /^Task #\d+ created successfully: (.*)/.exec(text)?.[1] ?? []);
  const fresh = tasks.map(({ title }) => title).filter((title) => !made.includes(title));
  const titles = [...made, ...fresh];
  return [
    ...fresh.map((subject) => call("TaskCreate", { subject, description: subject })),
    ...tasks.map(({ title, status }) => call("TaskUpdate", { taskId: String(titles.indexOf(title) + 1), status })),
  ];
}

function call(name: string, input: Record<string, unknown>): Part {
  return { type: "call", name, input };
}

function lastMatch(text: string, pattern: RegExp): string | undefined {
  return [...text.matchAll(pattern)].at(-1)?.[1];
}

export default stage;
