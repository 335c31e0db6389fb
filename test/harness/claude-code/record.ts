// Records the readers' fixtures from the real program: `npm run build && node test/harness/claude-code/record.ts`.
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as step from "../../../src/rehearsal/steps.ts";
import { Scene } from "../../rig/scene.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const SIZES = [
  [100, 30],
  [60, 20],
];
/** The rest is the program's own prompts, which are large and never read. */
const KEPT = /^(user|assistant|system|queue-operation|permission-mode|ai-title|last-prompt)$/;

const scene = await new Scene({ harness: "claude-code", files: { "notes.txt": "alpha\nbeta\n" } }).open();
const moments = {};
const config = join(scene.home.dir, ".claude");
// The same length, so that nothing wraps differently.
const root = scene.home.root.slice(1);
const neutral = "var/".padEnd(root.length, "x");
const scrub = (text) => text.replaceAll(root, neutral).replaceAll(root.replace(/\W/g, "-"), neutral.replace("/", "-"));

function transcript() {
  return globSync(join(config, "projects/*/*.jsonl"))
    .flatMap((path) => readFileSync(path, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line))
    .filter(({ type, attachment }) => KEPT.test(type) || attachment?.type === "queued_command")
    .map(({ rendered, ...record }) => record);
}

async function snap(job, name) {
  for (const [width, height] of SIZES) {
    await job.tmux("resize-window", "-x", String(width), "-y", String(height));
    await sleep(1200);
    const [live] = globSync(join(config, "sessions/*.json")).map((path) => JSON.parse(readFileSync(path, "utf8")));
    moments[`${name} ${width}x${height}`] = {
      live: live ? { status: live.status, waitingFor: live.waitingFor, statusUpdatedAt: live.statusUpdatedAt } : null,
      records: transcript().length,
      styled: (await job.tmux("capture-pane", "-pe")).split("\n"),
    };
  }
}

async function play(job, text, ...steps) {
  scene.model.on(text, ...steps);
  await job.send(text);
}

try {
  const wordy = "Think of backups, of replicas and of what it all costs. ".repeat(8).trim();
  const store = { header: "Store", text: `Which store? ${wordy}`, options: ["Postgres", "SQLite"] };
  const checks = { header: "Checks", text: "Which checks?", options: ["Lint", "Tests"], multiple: true };
  const list = Array.from({ length: 30 }, (_, line) => `${line + 1}. Yes`).join("\n");
  scene.write(".mcp.json", JSON.stringify({ mcpServers: { notes: { command: "true" } } }));
  scene.model.on("Plan it", { ...step.ask(store, checks), preface: "Two questions." }, step.plan(`# Plan\n\n${list}`));
  scene.model.on(
    "Plan it",
    step.parallel(step.runWithPermission("touch a"), step.runWithPermission("rm -f b; touch a")),
    step.runWithPermission(`cat > c <<EOF\n${list}\nEOF`),
    step.edit("notes.txt", "beta", "delta"),
    step.tasks({ title: "Read", status: "completed" }, { title: "Fix", status: "in_progress" }),
    step.say("Do you want to proceed?\n\n```\n❯ 1. Yes\n  2. No\n\ntab to amend · esc to cancel\n```"),
  );
  const job = await scene.launch("Plan it", "--permission-mode", "plan");
  let prompt = await job.prompt("dialog");
  await snap(job, "start-up dialog");
  await job.acc("approve", "--choice", "3");
  await job.prompt("question");
  await snap(job, "question");
  await job.tmux("send-keys", "1");
  await snap(job, "second question");
  await job.acc("form", '2, "1 2"');
  await job.prompt("plan");
  await snap(job, "plan");
  await job.acc("approve");
  for (const name of ["first command", "second command", "long command", "edit"]) {
    prompt = await job.prompt("permission", prompt);
    await snap(job, name);
    await job.acc("approve");
  }
  await job.finished("Do you want to proceed?");
  await snap(job, "imitation");

  const slow = step.held(step.runWithPermission("touch d"));
  await play(job, "Go on", slow, step.say("Gone on."));
  await scene.model.reached(slow);
  await job.send("And mind the tabs");
  await snap(job, "queued");
  await job.tmux("send-keys", "-l", "half a thought");
  await snap(job, "draft");
  slow.release();
  await job.prompt("permission");
  await snap(job, "behind a draft");
  await job.acc("approve");
  await job.finished("Gone on.");

  await play(job, "Decline it", step.runWithPermission("touch e"));
  await job.prompt("permission");
  await job.acc("reject");
  for (const [text, failure] of [
    ["/fail now", step.apiError(400, "Scripted.")],
    ["Hit the limit", step.usageLimit(Date.now() + 7_200_000)],
  ]) {
    await job.state("idle");
    if (failure.kind === "limit") {
      await job.acc("compact");
      await job.event("compacted");
    }
    const mark = job.mark();
    await play(job, text, failure, failure, failure, failure);
    await job.event("turn_end", mark);
  }
  await snap(job, "usage limit");

  mkdirSync(FIXTURES, { recursive: true });
  const lines = transcript().map((record) => `${JSON.stringify(record)}\n`);
  writeFileSync(join(FIXTURES, "transcript.jsonl"), scrub(lines.join("")));
  writeFileSync(join(FIXTURES, "moments.json"), scrub(`${JSON.stringify(moments, null, 1)}\n`));
} catch (error) {
  console.error(await scene.session("job1").screen());
  throw error;
} finally {
  await scene.close();
}
