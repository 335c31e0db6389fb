import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { callbacksIn } from "../../../src/watcher/duties/callbacks.ts";
import { held, say, sharedScene } from "../../rig/index.ts";
import { openReceiver } from "./receiver.ts";

const TOKEN = "made-up-hooks-word";
const scene = sharedScene({ harness: "claude-code" });
const job = scene.session("job");
const newest = () => callbacksIn(scene.store).ofSession(job.stored.id).at(-1);
const settled = (url: string) =>
  expect.poll(() => url.startsWith(newest()?.payload.origin) && newest().status).toMatch(/sent|failed/);

beforeAll(() => {
  scene.env.OPENCLAW_API_KEY = TOKEN;
});

test("a launch's callback is posted when the turn ends, and retried under one key", async () => {
  const { url, posts } = await openReceiver(503, "drop");
  const reply = held(say("All fixed."));
  scene.model.on("fix it", reply);
  await scene.launch("fix it", "--name", "job", "--permission-mode", "default", "--callback", url);
  await scene.model.heard("fix it");
  expect(posts).toEqual([]);
  reply.release();
  await expect.poll(() => posts).toHaveLength(3);
  await settled(url);

  expect(posts[2].body).toEqual({
    message: "Task completed: job\n\nResult:\nAll fixed.",
    name: "paneward task",
    agentId: "main",
    wakeMode: "now",
    deliver: true,
    channel: "last",
  });
  expect(posts.map(({ headers }) => [headers.authorization, headers["idempotency-key"]])).toEqual(
    Array(3).fill([`Bearer ${TOKEN}`, newest().id]),
  );
  expect(newest()).toMatchObject({ status: "sent", attempts: 3 });
  expect(scene.store.records("callback-receivers").entries()).toEqual([]);
});

test("for a finished session it is posted at once, and again without the routing that a receiver refuses", async () => {
  const { url, posts } = await openReceiver(400);
  expect(await job.json("callback", url)).toMatchObject({ due: true });
  await settled(url);
  expect(posts.map(({ body }) => [body.channel, body.agentId])).toEqual([
    ["last", "main"],
    [undefined, undefined],
  ]);
});

test("a redirect is not followed, and the failure shows in status without the token or the path", async () => {
  const elsewhere = await openReceiver();
  const { url, posts } = await openReceiver([307, { Location: elsewhere.url }]);
  await job.acc("callback", `${url}/${TOKEN}`);
  await settled(url);
  expect([posts.length, elsewhere.posts.length]).toEqual([1, 0]);

  const shown = await Promise.all([["status"], ["status", "--json"], ["events"]].map((words) => job.acc(...words)));
  for (const { stdout } of shown) expect(stdout).toContain("HTTP 307");
  const dir = scene.store.sessionDir(job.stored.id);
  const logs = readdirSync(dir).flatMap((name) => (name.endsWith(".log") ? readFileSync(join(dir, name), "utf8") : []));
  expect([...shown.map(({ stdout }) => stdout), ...logs].join()).not.toContain(TOKEN);
});

test("a session that is stopped at work reports a failure, with no watcher left to retry it", async () => {
  const { url, posts } = await openReceiver([429, { "Retry-After": "2" }]);
  scene.model.on("go on", held(say("Never said.")));
  await job.send("go on");
  expect(await job.json("callback", url)).toMatchObject({ due: false });
  await job.acc("stop");
  await expect.poll(() => posts).toHaveLength(2);
  expect(posts[1].body.message).toMatch(/^Task (failed|interrupted): job/);
});

test("a launch that resumes a session reports the new task, not the last one", async () => {
  const { url, posts } = await openReceiver();
  scene.model.on("once more", say("Done again."));
  await scene.acc("launch", "--resume", "job", "--callback", url, "once more");
  await expect.poll(() => posts).toMatchObject([{ body: { message: expect.stringContaining("Done again.") } }]);
});

test("a crash that a forced run recovers from is not reported as its end", async () => {
  const { url, posts } = await openReceiver();
  scene.model.on("keep at it", held(say("Never said.")));
  const forced = await scene.launch("keep at it", "--force", "--max-continues", "1", "--callback", url);
  await scene.model.heard("keep at it");
  process.kill(forced.stored.pane.pid, "SIGKILL");
  const { outcome } = await forced.event("finished");
  await expect.poll(() => posts).toHaveLength(1);
  expect(forced.events("started")).toHaveLength(2);
  expect(posts[0].body.message).toMatch(new RegExp(`^Task ${outcome}: .*Result:`, "s"));
});

test.each(["", "ftp://", `http://user:${TOKEN}@`])(
  "a URL that starts with %j is refused before anything starts",
  async (start) => {
    const url = (await openReceiver()).url.replace("http://", start);
    const { exitCode, all } = await scene.attempt("launch", "--name", "never", "--callback", url, "task");
    expect([exitCode, all.includes(TOKEN)]).toEqual([2, false]);
    expect(scene.store.sessions.named("never")).toBeUndefined();
  },
);
