import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Store } from "../../../../src/store/store.ts";

export function temporaryStore() {
  const store = new Store(mkdtempSync(join(tmpdir(), "pw-")));
  onTestFinished(() => {
    store.close();
    rmSync(store.dir, { recursive: true });
  });
  return store;
}
