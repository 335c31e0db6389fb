// Records a small store of today's format, for later releases to prove that they open it:
// npm run build && npx node test/store/record-fixture.ts
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { plan, say, write } from "../../src/rehearsal/steps.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { Scene } from "../rig/scene.ts";

const scene = await new Scene({ harness: "claude-code", git: true }).open();
try {
  scene.model.on("Write a greeting", write("hello.md", "Hello\n"), say("Written."));
  const done = await scene.launch(
    "Write a greeting",
    "--name",
    "done",
    "--permission-mode",
    "acceptEdits",
    "--budget",
    "5",
  );
  await done.event("worktree");
  await done.acc("stop");
  scene.model.on("Plan a move", plan("# Move"));
  const asks = await scene.launch("Plan a move", "--name", "asks", "--worktree", "off", "--summary");
  await asks.prompt("plan");
  await asks.acc("suspend");

  const db = new DatabaseSync(join(scene.store.dir, "paneward.db"), { readOnly: true });
  const objects = db.prepare("SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'").all();
  const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value));
  const rowsOf = (table) =>
    db
      .prepare(`SELECT * FROM ${table} ${table === "records" ? "WHERE kind != 'version'" : ""}`)
      .all()
      .map((row) => `INSERT INTO ${table} VALUES (${Object.values(row).map(literal).join(", ")});`);
  const dump = [
    `PRAGMA user_version = ${MIGRATIONS.length};`,
    ...objects.flatMap(({ type, name, sql }) => [`${sql};`, ...(type === "table" ? rowsOf(name) : [])]),
  ]
    .join("\n")
    .replaceAll(scene.env.PATH, "/usr/bin")
    .replaceAll(scene.home.root, "/example")
    .replaceAll(scene.home.root.replace(/\W/g, "-"), "-example");
  writeFileSync(join(import.meta.dirname, `fixtures/format-${MIGRATIONS.length}.sql`), `${dump}\n`);
} finally {
  await scene.close();
}
