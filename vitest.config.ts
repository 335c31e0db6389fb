import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/rig/build.ts",
    // Tests start real terminal programs, which are slow on a busy machine. Only a failing test waits this long.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    // The programs under test spend much of their time waiting, so three files fill two cores.
    maxWorkers: 3,
  },
});
