import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { ACC, ROOT, sharedScene } from "./rig/index.ts";

const scene = sharedScene({ programs: ["claude-code"], files: {} });

/** npm alone keeps the caller's environment, which names the registry and the cache. */
const npm = (...args) => execa("npm", [...args, "--no-audit", "--no-fund"], { cwd: scene.cwd });

// The project folder becomes a fresh clone of the checkout as it is now, uncommitted changes included.
beforeAll(async () => {
  const { stdout } = await execa({ cwd: ROOT })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(scene.cwd, file));
  }
  await scene.git("init");
  await scene.git("add", "--all");
  await scene.git("commit", "--message", "Release");
});

async function installAndRehearse(name, ...source) {
  const prefix = join(scene.home.root, name);
  await npm("install", "--global", "--prefix", prefix, ...source);
  const { stdout } = await scene.exec(join(prefix, "bin/acc"), ["rehearse", "--json"], { cwd: scene.home.dir });
  expect(JSON.parse(stdout).steps.map((step) => step.outcome)).toEqual(Array(8).fill("holds"));
  expect((await scene.exec(join(prefix, "bin/paneward"), ["--help"])).stdout).toContain("rehearse");
}

test("installed from npm pack, acc rehearse passes", async () => {
  const { stdout } = await npm("pack", "--silent");
  await installAndRehearse("packed", join(scene.cwd, stdout.trim()));
});

test("installed from a git URL, acc rehearse passes", async () => {
  await installAndRehearse("cloned", "--install-links", `git+file://${scene.cwd}`);
});

test("a global install from git that npm would leave dangling says which flag it needs", async () => {
  const install = npm("install", "--global", "--prefix", join(scene.home.root, "dangling"), `git+file://${scene.cwd}`);
  await expect(install).rejects.toThrow("npm install --global --install-links URL");
});

test("the plugin loads with no gateway around it, as the benchmark needs", async () => {
  const { stdout } = await scene.exec(process.execPath, [
    "-p",
    "typeof require(process.argv[1]).register",
    join(ROOT, "dist/plugin.cjs"),
  ]);
  expect(stdout).toBe("function");
});

test.for(["20.20.2", "24.15.0"])("on Node %s, acc says in one line what it needs", async (version) => {
  const pretend = `Object.defineProperty(process.versions, "node", { value: "${version}" }); require(process.argv[1])`;
  const { exitCode, stderr } = await scene.exec(process.execPath, ["-e", pretend, ACC], { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^paneward needs Node 24\.16 .*nodejs\.org.*$/)]);
});
