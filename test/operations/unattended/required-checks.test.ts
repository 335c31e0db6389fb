import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settingsSchema } from "../../../src/core/settings/index.ts";
import { requiredChecks, runChecks } from "../../../src/operations/unattended/required-checks.ts";
import { sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ git: true, files: { "src/a.txt": "a" } });
const contextWith = (goalVerificationPolicies) => ({
  settings: settingsSchema.parse({ goalVerificationPolicies }),
  caller: { role: "person", env: scene.env },
  progress() {},
});

test("a repository's checks hold however it is named or reached", async () => {
  const [linked, alias] = ["linked", "alias"].map((name) => join(scene.home.root, name));
  await scene.git("worktree", "add", linked);
  symlinkSync(scene.cwd, alias);
  const ways = [scene.cwd, `${scene.cwd}/`, join(scene.cwd, "src"), linked, alias];
  for (const repository of [...ways, "~/../project"]) {
    const repositories = [
      { repository: "/no/such/folder", requiredCommands: ["other"] },
      { repository, requiredCommands: ["own"] },
    ];
    const context = contextWith({ repositories, defaultRequiredCommands: ["default"] });
    for (const project of ways) expect(await requiredChecks(context, project)).toEqual(["own"]);
    expect(await requiredChecks(context, scene.home.dir)).toEqual(["default"]);
  }
});

test("checks stop at the first failure, which a pipe does not hide", async () => {
  const checks = ["test -f src/a.txt", "(echo bad; exit 3) | cat", "touch ran"];
  expect(await runChecks(contextWith({}), checks, scene.cwd)).toMatchObject({
    ending: "exited with 3",
    output: "bad",
  });
  expect(scene.read("ran")).toBeUndefined();
});

test("a secret in a check is not repeated in its failure", async () => {
  const key = `sk-ant-api03-${"Xy7".repeat(20)}`;
  const failure = await runChecks(contextWith({}), [`echo ${key}; false`], scene.cwd);
  expect(failure.command).toContain("; false");
  expect(JSON.stringify(failure)).not.toContain(key);
});
