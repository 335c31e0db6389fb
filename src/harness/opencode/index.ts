import { CAPABILITIES, type Harness } from "../../core/harness.ts";
import { command } from "./command.ts";
import { conversations } from "./conversations.ts";

const opencode: Harness = {
  id: "opencode",
  title: "OpenCode",
  executables: ["opencode", "opencode2"],
  install: "npm install -g @opencode/cli",
  versions: { minimum: "2.2.5", tested: ["2.2.5"] },
  capabilities: [...CAPABILITIES],
  nestingVariables: /^(OPENCODE|OPENCODE_SESSION_ID|OPENCODE_TERMINAL|AGENT|AI_AGENT)$/,
  locationVariables: ["OPENCODE_DB", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"],
  command,
  conversations,
  async models({ executable, cwd, env }) {
    // A launch should not wait for it to load.
    const { execa } = await import("execa");
    const { stdout } = await execa(executable, ["models", "--standalone"], {
      cwd,
      env,
      extendEnv: false,
      stdin: "ignore",
      lines: true,
      timeout: 30_000,
    });
    return stdout.filter((line) => /^\S+\/\S+$/.test(line));
  },
};

export default opencode;
