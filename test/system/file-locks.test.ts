import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { lockedAmong } from "../../src/system/file-locks.ts";
import { scratchDir } from "../store/samples.ts";

test("a file counts as locked only while its lock is held", () => {
  const dir = scratchDir();
  const [held, free, missing] = ["held", "free", "missing"].map((name) => join(dir, name));
  writeFileSync(free, "");
  const holder = new DatabaseSync(held);
  holder.exec("BEGIN EXCLUSIVE");
  expect(lockedAmong([held, free, missing])).toEqual([held]);
  holder.close();
  expect(lockedAmong([held, free, missing])).toEqual([]);
});
