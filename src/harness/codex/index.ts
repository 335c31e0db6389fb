import type { Harness } from "../../core/harness.ts";
import { command } from "./command.ts";
import { conversations } from "./conversations.ts";

const codex: Harness = {
  id: "codex",
  title: "Codex",
  executables: ["codex"],
  install: "npm install -g @openai/codex",
  // Codex refuses to start with a `-c` key that it does not know.
  versions: { minimum: "0.177.0", tested: ["0.177.4"] },
  capabilities: [
    "plan",
    "questions",
    "tasks",
    "steer",
    "resume",
    "fork",
    "rewind",
    "compact",
    "review",
    "effort",
    "usage",
  ],
  nestingVariables: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|MANAGED_\w+|INTERNAL_ORIGINATOR_OVERRIDE)$/,
  locationVariables: ["CODEX_HOME", "CODEX_SQLITE_HOME"],
  command,
  conversations,

  async models({ executable, cwd, env }) {
    const { execa } = await import("execa");
    const { stdout } = await execa(executable, ["debug", "models"], { cwd, env, extendEnv: false, timeout: 20_000 });
    const { models } = JSON.parse(stdout) as { models: { slug: string; visibility: string }[] };
    return models.filter((model) => model.visibility === "list").map((model) => model.slug);
  },
};

export default codex;
