import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { openContext } from "../../src/operations/context.ts";
import { invoke } from "../../src/operations/invoke.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { scratchDir } from "./samples.ts";

test.for(MIGRATIONS.map((_, index) => index + 1))("a store of format %i opens whole", async (format) => {
  const dir = scratchDir();
  const old = new DatabaseSync(join(dir, "paneward.db"));
  old.exec(readFileSync(join(import.meta.dirname, `fixtures/format-${format}.sql`), "utf8"));
  const { count } = old.prepare("SELECT count(*) AS count FROM events").get();
  old.close();

  const env = { PANEWARD_STATE_DIR: dir, PANEWARD_CONFIG: join(dir, "config.json") };
  const context = openContext({ role: "person", env }, dir);
  const call = (name: string, session: string) => invoke(name, { session }, context);
  expect(await call("status", "asks")).toMatchObject({ state: "suspended", prompt: { kind: "plan", plan: "# Move" } });
  expect(await call("status", "done")).toMatchObject({
    state: "ended",
    worktree: { state: "needs decision" },
    usage: { tokens: { output: 140 }, usd: expect.any(Number) },
  });
  expect(await call("output", "done")).toMatchObject({ result: "Written." });
  expect(context.store.journal.read({})).toHaveLength(count);
  context.store.close();
});
