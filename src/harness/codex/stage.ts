import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Act, ModelRequest, Part, Stage } from "../../core/stage.ts";
import { shellWord } from "../../core/text.ts";

const MODELS: Stage["models"] = ["gpt-6.3-astra", "gpt-6-sol"];

const stage: Stage = {
  protocol: "openai-responses",
  models: MODELS,

  async setUp({ home, modelUrl }) {
    const settings = `
      model = "${MODELS[0]}"
      model_provider = "scripted"
      analytics.enabled = false
      features.plugins = false
      sandbox_workspace_write.exclude_slash_tmp = true
      tui.auto_recap = false
      tools.update_plan.enabled = true

      [model_providers.scripted]
      name = "scripted"
      base_url = "${modelUrl}/v1"
      wire_api = "responses"
      experimental_bearer_token = "made-up"
    `;
    await mkdir(join(home, ".codex"), { recursive: true });
    await writeFile(join(home, ".codex", "config.toml"), settings.replace(/^ +/gm, ""));
    return {};
  },

  sideCall({ body }) {
    const { text, client_metadata } = body as {
      text?: { format?: { schema?: { properties?: object } } };
      client_metadata?: Record<string, string>;
    };
    const wanted = text?.format?.schema?.properties ?? {};
    if ("title" in wanted) return '{"title":"Rehearsal"}';
    if ("outcome" in wanted) return '{"outcome":"allow"}';
    const kind = JSON.parse(client_metadata?.["x-codex-turn-metadata"] ?? "{}").request_kind;
    return kind === "compaction" ? "The conversation so far was rehearsed." : undefined;
  },

  perform: (act, request) => [[partFor(act, request)]],

  usageLimit: (resetsAt) => ({
    status: 429,
    body: { error: { type: "usage_limit_reached", plan_type: "plus", resets_at: Math.floor(resetsAt / 1000) } },
  }),
};

function partFor(act: Act, request: ModelRequest): Part {
  switch (act.kind) {
    case "ask":
      return {
        type: "call",
        name: "request_user_input",
        input: {
          questions: act.questions.map(({ header, text, options }, position) => ({
            id: `question_${position}`,
            header,
            question: text,
            options: options.map((label) => ({ label, description: "One way to go." })),
          })),
        },
      };
    case "plan":
      return { type: "text", text: `<proposed_plan>\n${act.plan}\n</proposed_plan>` };
    case "run": {
      const escalation = { sandbox_permissions: "require_escalated", justification: "It has to leave the sandbox." };
      // Codex turns such a request down where it never asks.
      const asks = act.permission && !/approval policy is currently never/i.test(request.system);
      return script("exec_command", { cmd: act.command, ...(asks ? escalation : {}) });
    }
    case "read":
      return script("exec_command", { cmd: `cat ${shellWord(act.path)}` });
    case "write":
      return patch(`Add File: ${act.path}`, marked("+", act.content));
    case "edit":
      return patch(`Update File: ${act.path}\n@@`, marked("-", act.before) + marked("+", act.after));
    case "tasks":
      return script("update_plan", { plan: act.tasks.map(({ title, status }) => ({ step: title, status })) });
    case "subagent": {
      const name = `${act.description.toLowerCase().replace(/[^a-z\d]+/g, "_")}_${request.toolResults.length}`;
      const input = { task_name: name, message: act.prompt, fork_turns: "none" };
      return { type: "call", namespace: "collaboration", name: "spawn_agent", input };
    }
  }
}

function script(tool: string, input: unknown): Part {
  return { type: "call", name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}));` };
}

function patch(heading: string, lines: string): Part {
  return script("apply_patch", `*** Begin Patch\n*** ${heading}\n${lines}*** End Patch`);
}

function marked(sign: string, text: string): string {
  return `${text.replace(/\n$/, "").replace(/^/gm, sign)}\n`;
}

export default stage;
