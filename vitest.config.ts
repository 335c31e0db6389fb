import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These take minutes each, in this order. Vitest goes by a file's size, and would leave them for last. */
const LONGEST = [/gateway\.test/, /opencode\/conformance/, /conformance|acp\/(qwen|opencode)\.test/, /packaging/, /./];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => LONGEST.findIndex((pattern) => pattern.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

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
    sequence: { sequencer: LongestFirst },
  },
});
