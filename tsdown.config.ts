import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type TsdownPlugin, type UserConfig } from "tsdown";

/** Watchers run from a copy of the bundle that is named by this id, so an upgrade cannot change one under them. */
function writeBuildId({ outDir }: { outDir: string }): void {
  const hash = createHash("sha256");
  for (const name of readdirSync(outDir).sort()) {
    if (name !== "build-id") hash.update(name).update(readFileSync(join(outDir, name)));
  }
  writeFileSync(join(outDir, "build-id"), hash.digest("hex").slice(0, 16));
}

/**
 * Gives the protocol SDKs a copy of zod of their own. They use all of it, and a shared copy would make every command
 * build twice as many kinds of schema as it starts.
 */
const ownZodForSdks: TsdownPlugin = {
  name: "own-zod-for-sdks",
  async resolveId(source, importer = "") {
    if (!/@(modelcontext|agentclient)protocol|\?sdk$/.test(importer)) return null;
    const { id = "" } = (await this.resolve(source, importer.replace(/\?sdk$/, ""))) ?? {};
    return /node_modules.zod\b/.test(id) ? `${id}?sdk` : null;
  },
  load: (id) => (id.endsWith("?sdk") ? readFileSync(id.replace(/\?sdk$/, ""), "utf8") : null),
};

const shared: UserConfig = {
  platform: "node",
  // Node starts CommonJS a few milliseconds sooner than ES modules.
  format: "cjs",
  checks: { legacyCjs: false, ineffectiveDynamicImport: false },
  dts: false,
  report: false,
  // The gateway resolves its own modules for a plugin.
  deps: { onlyBundle: false, neverBundle: [/^openclaw(\/|$)/] },
  // Whichever build ends last has seen every file.
  onSuccess: writeBuildId,
};

export default defineConfig([
  {
    ...shared,
    entry: { acc: "src/surfaces/cli/main.ts" },
    plugins: [ownZodForSdks],
    // Shared code may then stay in the entry's file.
    inputOptions: { preserveEntrySignatures: false },
    // `diff` builds each of its kinds as it loads, used or not.
    treeshake: { moduleSideEffects: [{ test: /node_modules.diff./, sideEffects: false }] },
    outputOptions: {
      // Builds share a folder, and two would otherwise give different chunks one name.
      chunkFileNames: "acc-[name]-[hash].cjs",
      // One character beyond ASCII doubles the size of the source in memory.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } },
    },
  },
  {
    ...shared,
    entry: {
      errand: "src/operations/errand.ts",
      watcher: "src/watcher/main.ts",
    },
  },
  // The gateway wants every tool's schema at once. In a shared build, that would split the command's chunks.
  { ...shared, entry: { plugin: "index.ts" }, outputOptions: { codeSplitting: false } },
  // It runs in the pane of an ACP agent.
  { ...shared, entry: { "acp-client": "src/harness/acp/client/main.ts" }, outputOptions: { codeSplitting: false } },
  // OpenCode loads this one, and takes a single ES module.
  { ...shared, entry: { "opencode-plugin": "src/harness/opencode/plugin/index.ts" }, format: "esm" },
]);
