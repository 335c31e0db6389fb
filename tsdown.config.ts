import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    acc: "src/surfaces/cli/main.ts",
    errand: "src/operations/errand.ts",
    watcher: "src/watcher/main.ts",
  },
  // Node starts CommonJS a few milliseconds sooner than ES modules.
  format: "cjs",
  platform: "node",
  dts: false,
  deps: { onlyBundle: false },
});
