import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SESSION_STATES } from "../../src/core/session.ts";
import type { Scene } from "./scene.ts";

const clip = (value: unknown) => JSON.stringify(value)?.slice(0, 240);

/** What is needed to understand a failed test: the newest sessions' screens, events and logs, and the model's side. */
export async function postMortem(scene: Scene) {
  const sessions = scene.store.sessions.inStates([...SESSION_STATES]);
  const lines = [];
  for (const { id, name, state, reason, prompt } of sessions.sort((a, b) => a.updatedAt - b.updatedAt).slice(-2)) {
    const screen = await scene
      .session(name)
      .screen()
      .catch(() => "(no pane)");
    const events = scene.store.journal.tail({ sessionId: id, limit: 12 });
    lines.push(
      `── ${name}: ${state}, reason ${reason}, prompt ${clip(prompt)}`,
      screen.replace(/\n{3,}/g, "\n\n"),
      "── its last events",
      ...events.map(({ sessionId: _, time, ...event }) => `${time.slice(14, 23)} ${clip(event)}`),
    );
    for (const log of globSync(join(scene.store.sessionDir(id), "*.log"))) {
      lines.push(`── ${log}`, ...readFileSync(log, "utf8").split("\n").slice(-25));
    }
  }
  lines.push("── the model's last requests");
  for (const { step, userTexts, toolResults } of scene.model.requests.slice(-4)) {
    lines.push(`user ${clip(userTexts.at(-1))}, result ${clip(toolResults.at(-1)?.text)} → ${clip(step)}`);
  }
  return lines.join("\n");
}
