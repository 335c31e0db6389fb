import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ACC, held, say, sharedScene, write } from "../rig/index.ts";

// The disks are small tmpfs mounts in a namespace of the test's own, which some kernels do not grant.
const UNSHARE = ["--user", "--map-root-user", "--mount"];
const mayMount = spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

describe.runIf(mayMount)("on a disk that is really full", () => {
  const scene = sharedScene({ harness: "claude-code", git: true });
  let holder: ReturnType<typeof spawn>;
  let repository: string;

  const inside = (...argv: string[]) => {
    const enter = [`--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
    return scene.exec("nsenter", [...enter, "--", ...argv], { reject: false, all: true });
  };
  const acc = (...args: string[]) => inside(process.execPath, ACC, ...args);
  const git = async (...args: string[]) => (await inside("git", "-C", repository, ...args)).stdout;
  const panes = async () => (await inside("sh", ...scene.onEveryServer("ls", "-F", "#S"))).stdout;
  const launch = (name: string, task: string) =>
    acc("launch", "--cwd", repository, "--name", name, "--permission-mode", "acceptEdits", task);
  const fromOutside = (...path: string[]) => join(`/proc/${holder.pid}/root`, ...path);
  const saysFull = { failed: true, all: expect.stringMatching(/disk .*is full/) };

  async function whileFull(disk: string, work: () => Promise<unknown>, room = 0) {
    const { bavail, bsize } = statfsSync(fromOutside(disk));
    writeFileSync(fromOutside(disk, "filler"), Buffer.alloc(bavail * bsize - room));
    await work().finally(() => rmSync(fromOutside(disk, "filler")));
  }

  beforeAll(async () => {
    repository = join(scene.home.root, "repository");
    mkdirSync(repository);
    const script = 'for disk; do mount -t tmpfs -o size=48m none "$disk"; done; echo; read _';
    holder = spawn("unshare", [...UNSHARE, "sh", "-c", script, "sh", scene.store.dir, repository]);
    await once(holder.stdout, "data");
    await git("clone", scene.cwd, ".");
    await launch("job", "Get ready");
    await acc("wait", "-s", "job");
  });

  afterAll(async () => {
    await inside("sh", ...scene.onEveryServer("kill-server"));
    holder.kill();
  });

  test("a launch says so, and leaves nothing behind", async () => {
    for (const disk of [scene.store.dir, repository]) {
      await whileFull(disk, async () => expect(await launch("extra", "Never begun")).toMatchObject(saysFull));
    }
    expect(await panes()).toBe("job");
    expect(await git("branch", "--list", "*extra*")).toBe("");
    expect(await git("worktree", "list")).not.toContain("extra");
  });

  test("a message is refused, and a turn that ends meanwhile is reported afterwards", async () => {
    const reply = held(say("Late reply."));
    scene.model.on("Take your time", reply);
    await acc("send", "Take your time");
    await scene.model.reached(reply);
    await whileFull(scene.store.dir, async () => {
      reply.release();
      expect(await acc("send", "Never sent")).toMatchObject(saysFull);
      await expect.poll(async () => (await acc("screen")).stdout).toContain("Late reply.");
      for (const verb of ["explain", "doctor"]) expect((await acc(verb)).stdout).toContain("is full, or nearly so");
    });
    await acc("wait");
    expect((await acc("output")).stdout).toBe("Done.\n\nLate reply.");
    expect(JSON.stringify(scene.model.requests)).not.toContain("Never sent");
  });

  test("a merge that fails halfway through a file leaves the checkout as it was, and works later", async () => {
    // git stores it in a few kilobytes, so the room runs out only in the checkout.
    const text = "A line of text.\n".repeat(20_000);
    scene.model.on("Write it", write("long.txt", text), say("Written."));
    await acc("send", "Write it");
    await acc("wait");
    await acc("diff");
    await whileFull(
      repository,
      async () =>
        expect(await acc("merge")).toMatchObject({ ...saysFull, stderr: expect.stringContaining("long.txt") }),
      text.length / 2,
    );
    expect(await git("status", "--porcelain")).toBe("");
    expect((await acc("merge")).all).toContain("Merged job into main");
    expect(readFileSync(fromOutside(repository, "long.txt"), "utf8")).toBe(text);
  });
});
