import { expect, test } from "vitest";
import biome from "../biome.json" with { type: "json" };
import { openScene, ROOT } from "./rig/index.ts";

const FORBIDDEN = [
  ["core/a.ts", "../store/store.ts"],
  ["store/a.ts", "../operations/operation.ts"],
  ["system/a.ts", "../tmux/pane.ts"],
  ["tmux/a.ts", "../store/store.ts"],
  ["harness/codex/a.ts", "../../tmux/pane.ts"],
  ["worktree/a.ts", "../store/store.ts"],
  ["goal/a.ts", "../render/events.ts"],
  ["digest/a.ts", "../watcher/duty.ts"],
  ["render/a.ts", "../surfaces/cli/main.ts"],
  ["watcher/a.ts", "../operations/invoke.ts"],
  ["watcher/b.ts", "../harness/codex/driver.ts"],
  ["operations/sessions/a.ts", "../../surfaces/cli/main.ts"],
  ["operations/b.ts", "../rehearsal/home.ts"],
  ["surfaces/cli/a.ts", "../../worktree/git.ts"],
  ["rehearsal/a.ts", "../surfaces/cli/main.ts"],
];

const ALLOWED = [
  ["store/ok.ts", "../core/worktree.ts"],
  ["harness/codex/ok.ts", "../shared/jsonl.ts"],
  ["tmux/ok.ts", "../system/service.ts"],
  ["watcher/ok.ts", "../harness/registry.ts"],
  ["operations/catalog/rehearsal.ts", "../../rehearsal/rehearse.ts"],
  ["surfaces/cli/ok.ts", "../../operations/worktree/merge.ts"],
  ["rehearsal/ok.ts", "../operations/invoke.ts"],
];

test("the linter refuses every import that points up or sideways, and no other", async () => {
  const sources = [...FORBIDDEN, ...ALLOWED].map(([file, target]) => [`src/${file}`, `export * from "${target}";\n`]);
  const files = { ...Object.fromEntries(sources), "biome.json": JSON.stringify({ overrides: biome.overrides }) };
  const scene = await openScene({ files });
  const { stdout } = await scene.exec(`${ROOT}/node_modules/.bin/biome`, ["lint", "--reporter=github"], {
    reject: false,
  });
  const flagged = [...stdout.matchAll(/noRestrictedImports,file=.*?src\/([^,]+)/g)].map(([, file]) => file);
  expect(flagged.sort()).toEqual(FORBIDDEN.map(([file]) => file).sort());
});
