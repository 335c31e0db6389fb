import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import harness from "../../../src/harness/codex/index.ts";

const home = mkdtempSync(join(tmpdir(), "codex-"));
afterAll(() => rmSync(home, { recursive: true }));

function command(change: object, settings = "") {
  writeFileSync(join(home, "config.toml"), settings);
  const spec = { executable: "codex", arguments: [], cwd: home, env: { CODEX_HOME: home }, permissionMode: "plan" };
  return harness.command({ ...spec, model: null, effort: null, resume: null, ...change });
}

test.for([
  ["OpenAI/gpt-6-sol", "", "gpt-6-sol"],
  ["azure/gpt-6-sol", 'model_provider = "azure"\r\n', "gpt-6-sol"],
  ["qwen/qwen3", "", "qwen/qwen3"],
  ["openai/gpt-6-sol", "model='openai/gpt-5.5'\nmodel_provider='openrouter'", "openai/gpt-6-sol"],
])("the model %s, with settings %j", async ([model, settings, passed]) => {
  expect((await command({ model }, settings)).argv).toContain(`--model=${passed}`);
});

test("an effort that Codex does not have is refused, with those that it has", async () => {
  await expect(command({ effort: "huge" })).rejects.toMatchObject({
    code: "usage",
    hint: expect.stringContaining("xhigh"),
  });
});
