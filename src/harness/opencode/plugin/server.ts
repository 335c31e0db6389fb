import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Launch, readNote } from "../link.ts";
import type { Plugin, Registration, ServerContext } from "./api.ts";
import { askable } from "./redirects.ts";
import { tighten } from "./rules.ts";

/** Holds the agent to the session's permission mode, and wakes the watcher when rows have been written. */
export function serverHalf(launch: Launch, runVariables: string[]): Plugin<ServerContext> {
  const currentMode = () => readNote(launch.linkDir, "mode") ?? "default";
  return {
    id: "paneward",
    async setup(context) {
      let guard: { mode: string | null; registration: Promise<Registration> } | undefined;

      // Transforms run in the order of their registration, and the user's settings come after any plugin's set-up.
      await context.tool.hook("execute.before", () => {
        const mode = currentMode();
        if (guard?.mode !== mode) {
          const previous = guard?.registration;
          const registration = context.agent
            .transform((agents) => {
              for (const { id } of agents.list()) {
                agents.update(id, (agent) => {
                  agent.permissions = tighten(agent.permissions, mode, launch.ownFolders);
                });
              }
            })
            .then(async (next) => {
              await (await previous)?.dispose();
              return next;
            });
          guard = { mode, registration };
        }
        return guard.registration;
      });

      // This hook never sees what is denied.
      await context.permission.hook("evaluate", (request) => {
        if (request.effect === "ask" && currentMode() === "bypassPermissions") request.effect = "allow";
      });

      await context.shell.hook("create.before", (shell) => {
        shell.command = askable(shell.command);
        // An OpenCode that the agent starts must not load this plugin and speak for this session.
        for (const name of runVariables) delete shell.env[name];
      });

      const stopping = new AbortController();
      const follow = async (): Promise<void> => {
        for await (const { type } of context.event.subscribe(stopping)) {
          // Reloaded plugins have registered after the guard.
          if (type === "plugin.updated" && guard) guard.mode = null;
          // Watching the shared database would wake the watcher for every other session too.
          if (type.startsWith("session.") && !type.endsWith(".delta")) writeFileSync(join(launch.linkDir, "bell"), "");
        }
      };
      // Without the bell, the watcher still reads at each change of the screen.
      follow().catch(() => {});
      return () => stopping.abort();
    },
  };
}
