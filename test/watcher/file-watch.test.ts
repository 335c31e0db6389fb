import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { FileWatch } from "../../src/watcher/file-watch.ts";
import { scratchDir } from "../store/samples.ts";

test("a file is followed from before its folder exists, through a replacement and a deletion", async () => {
  const file = join(scratchDir(), "a/b/log");
  let changes = 0;
  const watch = new FileWatch(() => {
    changes++;
    watch.cover([file]);
  });
  watch.cover([file]);
  const steps = [
    () => mkdirSync(dirname(file), { recursive: true }),
    () => writeFileSync(file, "1"),
    () => appendFileSync(file, "2"),
    () => {
      writeFileSync(`${file}.new`, "3");
      renameSync(`${file}.new`, file);
    },
    () => appendFileSync(file, "4"),
    () => {
      rmSync(file);
      writeFileSync(file, "5");
    },
    () => appendFileSync(file, "6"),
  ];
  for (const step of steps) {
    const before = changes;
    step();
    await expect.poll(() => changes).toBeGreaterThan(before);
  }
  watch.cover([]);
});
