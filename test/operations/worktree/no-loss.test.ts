import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PanewardError } from "../../../src/core/errors.ts";
import { worktreeStep } from "../../../src/operations/worktree/at-launch.ts";
import { Scene } from "../../rig/index.ts";
import { type Agent, Workshop } from "./workshop.ts";

/** Few, so that the user and the agents keep running into each other. The `.log` files are ignored. */
const PATHS = ["tracked.txt", "new.txt", "dir/new.txt", "out.log", "copied.log"];

const who = fc.constantFrom("user", 0, 1);
const agent = fc.constantFrom(0, 1);
const path = fc.constantFrom(...PATHS);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: path, who, next: fc.constantFrom("leave", "leave", "stage", "commit") }) },
  {
    weight: 4,
    arbitrary: fc.record({ agent, verb: fc.constantFrom("merge", "squash", "merge", "discard", "cleanup") }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ who, git: fc.constantFrom("switch --detach", "switch main", "switch -C side") }),
  },
);

/** Every line in a file under the project, or in any commit that a ref reaches, or staged. */
async function everything(scene: Scene) {
  const files = readdirSync(scene.cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(txt|log)$/.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  const objects = await scene.git("rev-list", "--objects", "--no-object-names", "--all", "--indexed-objects");
  return [...files, (await scene.exec({ input: objects, stdin: "pipe" })`git cat-file --batch`).stdout].join("\n");
}

test("no sequence of operations loses a line that the user or an agent wrote", async () => {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 16 }), async (steps) => {
    const files = {
      "tracked.txt": "start\n",
      ".gitignore": "*.log\n",
      ".worktreeinclude": "copied.log",
      "copied.log": "",
    };
    const scene = await new Scene({ git: true, files }).open();
    try {
      const shop = new Workshop(scene);
      const agents: Agent[] = [await shop.start("a"), await shop.start("b")];
      const written: string[] = [];
      for (const { who, write, next, git, agent, verb } of steps) {
        if (verb) {
          const usersFiles = () => PATHS.map((path) => scene.read(path));
          const before = [usersFiles(), await scene.git("branch", "--show-current")];
          const changes = await agents[agent].call("diff", { stat: true }).catch(() => null);
          const input = { merge: {}, squash: { squash: true }, discard: {}, cleanup: { mode: "clean_safe" } }[verb];
          const outcome = await agents[agent].call(verb === "squash" ? "merge" : verb, input).then(
            () => `${verb} ${changes?.changes.files.length ? "with" : "without"} changes`,
            (error) =>
              error instanceof PanewardError && error.code === "refused" ? error.message : Promise.reject(error),
          );
          outcomes.add(outcome.match(/conflicts|overwrite/)?.[0] ?? outcome);
          if (!/^(merge|squash) with /.test(outcome)) expect(usersFiles()).toEqual(before[0]);
          expect(await scene.git("branch", "--show-current")).toBe(before[1]);
          const all = await everything(scene);
          expect(written.filter((line) => !all.includes(line))).toEqual([]);
          continue;
        }
        if (who !== "user" && !agents[who].exists)
          await worktreeStep.beforeResume?.(agents[who].session, shop.context());
        const folder = who === "user" ? scene.cwd : agents[who].worktree.path;
        const run = (command: string) => scene.exec("git", command.split(" "), { cwd: folder, reject: false });
        // Their own switch may overwrite an ignored file or leave commits behind, which is not paneward's doing.
        if (git) {
          await run(`branch kept-${written.length}-${who}`);
          await run(git.replace("switch", "switch --no-overwrite-ignore"));
          continue;
        }
        const line = `line ${written.length} of ${who}.`;
        const file = join(folder, write);
        scene.write(file, `${existsSync(file) ? readFileSync(file, "utf8") : ""}${line}\n`);
        written.push(line);
        if (next !== "leave") await run(`add ${who === "user" ? "" : "--force "}${write}`);
        if (next === "commit") await run("commit --message Work");
      }
    } finally {
      await scene.close();
    }
  });
  const { PROPERTY_SEED = 1, PROPERTY_RUNS = 8 } = process.env;
  await fc.assert(property, { seed: Number(PROPERTY_SEED), numRuns: Number(PROPERTY_RUNS), endOnFailure: true });
  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      "merge with changes",
      "squash with changes",
      "discard with changes",
      "conflicts",
      "overwrite",
    ]),
  );
});
