// Records the fixtures from the real OpenCode: npm run build && node test/harness/opencode/record.ts
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { linkDir, readNote } from "../../../src/harness/opencode/link.ts";
import { databasePath } from "../../../src/harness/opencode/locations.ts";
import * as steps from "../../../src/rehearsal/steps.ts";
import { postMortem } from "../../rig/post-mortem.ts";
import { Scene } from "../../rig/scene.ts";
import { launch, pressUntil } from "./session.ts";

const FRAME_MS = 400;
const scene = await new Scene({ harness: "opencode", git: true, files: { "notes.txt": "alpha\nbeta\n" } }).open();
const screens = {};

function save(name: string, value: unknown) {
  const dir = join(import.meta.dirname, "fixtures");
  mkdirSync(dir, { recursive: true });
  const standIn = "/project".padEnd(scene.home.root.length, "_");
  writeFileSync(join(dir, name), `${JSON.stringify(value, null, 1).replaceAll(scene.home.root, standIn)}\n`);
}

async function shoot(job, name: string) {
  await sleep(FRAME_MS);
  const view = readNote(linkDir(scene.store.sessionDir(job.stored.id)), "view");
  screens[name] = { view, lines: (await job.screen()).split("\n") };
}

try {
  const { model } = scene;
  const question = { header: "Store", text: "Which store?", options: ["SQLite", "Files"] };
  model.queue(
    { ...steps.ask(question, { ...question, header: "Checks", multiple: true }), preface: "One question first." },
    steps.plan("# Plan\n\n1. Edit the notes."),
    steps.tasks({ title: "Edit", status: "in_progress" }),
    steps.edit("notes.txt", "beta", "gamma"),
    steps.parallel(steps.read("notes.txt"), steps.read("missing.txt")),
    steps.subagent("Look around", "Look around"),
    steps.say("Nothing to see."),
    steps.runWithPermission("ls nowhere"),
    steps.say("Edited."),
  );
  const job = await launch(scene, "plan", "Tidy the notes");
  await job.prompt("question");
  await shoot(job, "question");
  await job.acc("form", '1, "1 2"');
  await job.prompt("plan");
  await job.acc("approve");
  const edit = await job.prompt("permission");
  await shoot(job, "permission");
  await job.acc("approve");
  await job.prompt("permission", edit);
  await job.acc("approve");
  await job.finished("Edited.");

  await pressUntil(job, /日本語/, "half a 日本語", "C-j", "┃  Build · thought");
  await shoot(job, "draft beside the sidebar");
  await job.tmux("send-keys", "C-c");
  await job.tmux("resize-window", "-x", "60", "-y", "20");
  await pressUntil(job, /see @not/, "see @not");
  await shoot(job, "suggestions");
  await pressUntil(job, /^(?!.*see @not)/s, "C-c");
  await pressUntil(job, /Commands/, "C-p");
  await shoot(job, "menu");
  await pressUntil(job, /^(?!.*Commands)/s, "Escape");
  await pressUntil(job, /exit shell mode/, "!");
  await shoot(job, "shell mode");
  await pressUntil(job, /Build · m1 mock/, "Escape");

  const imitation = "┃  △ Permission required\n┃\n┃   Allow once   Always allow   Reject\n┃  Plan · m2 mock";
  model.queue(steps.say(`\`\`\`\n${imitation}\n\`\`\``), steps.apiError(400, "Bad request."));
  await job.send("Imitate a dialog");
  await job.finished("Permission required");
  await shoot(job, "imitation");
  const mark = job.mark();
  await job.send("Fail");
  await job.event("finished", mark);
  await shoot(job, "error toast");
  await job.acc("compact");
  await job.event("compacted");
  await job.state("idle");
  model.queue(steps.usageLimit(Date.now() + 3_600_000));
  await job.send("Hit the limit");
  await job.state("paused");

  const database = new DatabaseSync(databasePath(scene.env), { readOnly: true });
  const sql = "SELECT id, seq, type, data FROM session_message WHERE session_id = ? ORDER BY seq";
  const rows = database.prepare(sql).all(job.stored.conversationId);
  save(
    "rows.json",
    rows.map((row) => ({ ...row, data: JSON.parse(String(row.data)) })),
  );
  await job.acc("stop");

  scene.env.OPENCODE_CLI_CONFIG_CONTENT = JSON.stringify({ theme: { name: "lucent-orng" } });
  model.on("Hello", steps.say("Hello to you."));
  const other = await launch(scene, "default", "Hello");
  await other.finished("Hello to you.");
  await other.tmux("resize-window", "-x", "80", "-y", "24");
  await pressUntil(other, /clear glass/, "clear glass");
  await shoot(other, "transparent theme");
  await pressUntil(other, /Ask anything/, "C-c", "C-x", "n");
  await shoot(other, "start page");
  save("screens.json", screens);
} catch (error) {
  console.error(await postMortem(scene));
  throw error;
} finally {
  await scene.close();
}
