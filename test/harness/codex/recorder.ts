import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWorthParsing } from "../../../src/harness/codex/log/records.ts";
import { PaneLink } from "../../../src/tmux/pane.ts";
import type { SessionHandle } from "../../rig/index.ts";
import { FIXTURES } from "./recorded.ts";

/** Bulky, and read by nothing. */
const LEFT_OUT = /^(base_instructions|developer_instructions|internal_chat_message_metadata_passthrough|metadata)$/;

/** With `RECORD=1`, saves the screen, and the log of the latest turn, as the fixture `name`. */
export async function record(job: SessionHandle, name: string) {
  if (!process.env.RECORD) return;
  const { id, pane, conversationId } = job.stored;
  const link = new PaneLink(pane, id);
  const { screen } = await link.capture();
  link.close();

  const { dir, root } = job.scene.home;
  const lines = globSync(join(dir, ".codex/sessions/*/*/*", `*${conversationId}*`))
    .flatMap((path) => readFileSync(path, "utf8").split("\n"))
    .filter((line) => line && isWorthParsing(Buffer.from(line)));
  const turn = lines.slice(
    Math.max(
      0,
      lines.findLastIndex((line) => line.includes('"task_started"')),
    ),
  );
  const log = turn.map((line) => JSON.parse(line, (key, value) => (LEFT_OUT.test(key) ? undefined : value)));
  // Of the same length, so that the screen's columns stay as they are.
  const standIn = "/rehearsal".padEnd(root.length, "_").slice(0, root.length);
  const text = `{"screen":${JSON.stringify(screen, null, 1)},\n"log":[\n${log.map((entry) => JSON.stringify(entry)).join(",\n")}\n]}\n`;
  mkdirSync(FIXTURES, { recursive: true });
  writeFileSync(join(FIXTURES, `${name}.json`), text.replaceAll(root, standIn));
}
