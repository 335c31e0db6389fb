import { createHash } from "node:crypto";
import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    acc: "src/surfaces/cli/main.ts",
    errand: "src/operations/errand.ts",
    plugin: "index.ts",
    watcher: "src/watcher/main.ts",
  },
  // Node starts CommonJS a few milliseconds sooner than ES modules.
  format: "cjs",
  checks: { legacyCjs: false },
  platform: "node",
  dts: false,
  report: false,
  // The gateway resolves its own modules for a plugin.
  deps: { onlyBundle: false, neverBundle: [/^openclaw(\/|$)/] },
  plugins: [
    {
      // Watchers run from a copy of the bundle that is named by this id, so an upgrade cannot change one under them.
      name: "build-id",
      generateBundle(_, bundle) {
        const hash = createHash("sha256");
        for (const name of Object.keys(bundle).sort()) {
          const file = bundle[name];
          hash.update(name).update(file.type === "chunk" ? file.code : file.source);
        }
        this.emitFile({ type: "asset", fileName: "build-id", source: hash.digest("hex").slice(0, 16) });
      },
    },
  ],
});
