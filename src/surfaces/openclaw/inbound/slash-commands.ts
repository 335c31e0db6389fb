interface SlashCommand {
  description: string;
  /** The same command as it is typed after `/acc`. */
  line(rest: string): string;
}

const GOAL_VERB = /^(?:(?:status|list|stop|confirm|help)(?:\s+\S+)?\s*$|(?:start|edit)\s|\S+\s+(?:-s|--session)\s|$)/i;

function verb(name: string): SlashCommand["line"] {
  return (rest) => `${name} ${rest}`;
}

/** `NAME the rest` becomes `-s NAME the rest`. */
function sessionFirst(rest: string): string {
  return /^[-—–]|^$/.test(rest) ? rest : `-s ${rest}`;
}

export const SLASH_COMMANDS: Record<string, SlashCommand> = {
  acc: { description: "Run and answer coding agents. Try /acc help", line: (rest) => rest },
  "auto-claude-code": { description: "The same as /acc", line: (rest) => rest },
  agent: { description: "Start a coding agent on a task", line: verb("launch") },
  agent_status: {
    description: "Show a coding session, or all that run and wait",
    line: (rest) => (rest ? `status ${rest}` : "list"),
  },
  agent_sessions: { description: "List coding sessions", line: verb("list") },
  agent_output: { description: "Show a coding session's latest output", line: verb("output") },
  agent_respond: { description: "Answer a coding session: NAME TEXT", line: (rest) => `reply ${sessionFirst(rest)}` },
  agent_kill: { description: "Stop a coding session", line: verb("stop") },
  agent_stats: { description: "Show coding sessions' tokens and cost", line: verb("stats") },
  agent_policy: { description: "Show or set a repository's merge policy", line: verb("policy") },
  agent_goal: {
    description: "Start a goal loop, or: status, edit, stop",
    line(rest) {
      const [, edit] = /^edit\s+(.*)/is.exec(rest) ?? [];
      if (edit) return `goal edit ${sessionFirst(edit)}`;
      return GOAL_VERB.test(rest) ? `goal ${rest}` : `goal start ${rest}`;
    },
  },
};

/** Whether the text is a command, ours or anyone's. A path such as `/etc/hosts` is none. */
export function isSlashCommand(text: string): boolean {
  return /^\/[\w-]+(?:@\w+)?(?:[\s:]|$)/.test(text);
}

/** The line after `/acc` that the text stands for, if it is one of our commands and not for another bot. */
export function lineOf(text: string, botName?: string): string | undefined {
  const [, typed = "", bot, rest = ""] = /^\/([\w-]+)(?:@(\w+))?(?:[\s:]\s*(.*))?$/s.exec(text.trim()) ?? [];
  if (bot && botName && bot.toLowerCase() !== botName.toLowerCase()) return undefined;
  // Telegram's menu has no hyphens, so the host takes either spelling.
  const plain = (name: string): string => name.toLowerCase().replaceAll("-", "_");
  return Object.entries(SLASH_COMMANDS)
    .find(([name]) => plain(name) === plain(typed))?.[1]
    .line(rest);
}
