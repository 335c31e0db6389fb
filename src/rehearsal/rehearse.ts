import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Block, line } from "../core/document.ts";
import { PanewardError, reportError } from "../core/errors.ts";
import { optional } from "../core/schema.ts";
import { DEFAULT_HARNESS, loadStage, STAGED_HARNESSES } from "../harness/registry.ts";
import { invoke } from "../operations/invoke.ts";
import { defineOperation } from "../operations/operation.ts";
import { harnessNamed, requireProgram, versionOf } from "../operations/programs.ts";
import { ThrowAwayHome } from "./home.ts";
import { ScriptedModel } from "./model.ts";
import { Performance } from "./performance.ts";
import { prepareSaveDir, save } from "./save.ts";
import { SCENARIO } from "./scenario.ts";

const stepSchema = z.object({
  name: z.string(),
  claim: z.string(),
  outcome: z.enum(["holds", "fails", "not reached"]),
  problem: z.nullable(z.string()),
});
type StepReport = z.output<typeof stepSchema>;

const MARKS = { holds: ["✓", "good"], fails: ["✗", "bad"], "not reached": ["·", "muted"] } as const;

export default defineOperation({
  input: z.strictObject({
    harness: optional("The harness to rehearse. Without it, the default one.", z.string()),
    save: optional("A new or empty folder for the screens and logs, to attach to a bug report.", z.string()),
  }),
  output: z.object({
    ok: z.boolean(),
    harness: z.string(),
    version: z.nullable(z.string()),
    steps: z.array(stepSchema),
    /** What the pane showed when a step failed. */
    screen: z.nullable(z.string()),
    savedTo: z.nullable(z.string()),
  }),
  positional: "harness",
  examples: ["rehearse", "rehearse --harness codex --save report"],

  async run(input, context) {
    const { settings, caller } = context;
    const harness = await harnessNamed(context, input.harness || (settings.defaultHarness ?? DEFAULT_HARNESS));
    const stage = await loadStage(harness.id);
    if (!stage) {
      const hint = `These can be rehearsed: ${STAGED_HARNESSES.join(", ")}.`;
      throw new PanewardError("refused", `paneward cannot point ${harness.title} at a scripted model.`, hint);
    }
    const savedTo = input.save === undefined ? null : resolve(caller.cwd ?? "", input.save);

    const home = new ThrowAwayHome(caller.env.PATH ?? "");
    const show = new Performance(home, new ScriptedModel(), context);
    try {
      const command = settings.harnesses[harness.id]?.command;
      home.configure({ defaultHarness: harness.id, harnesses: { [harness.id]: { command } } });
      await home.setUp(stage, show.model);
      const { executable } = await requireProgram(show.context, harness, home.env);
      const version = await versionOf(show.context, executable, home.env);
      if (savedTo) prepareSaveDir(savedTo);
      context.progress(`Rehearsing ${harness.title} against a scripted model, in a throw-away home.`);

      const steps = await playScenario(show);
      const ok = steps.every((step) => step.outcome === "holds");
      if (savedTo) save(show, savedTo);
      const screen = ok ? null : await explainFailure(show, savedTo);
      return { ok, harness: harness.id, version, steps, screen, savedTo };
    } finally {
      await home.close();
      show.model.close();
    }
  },

  present({ ok, harness, version, steps, screen, savedTo }) {
    const subject = [harness, version].join(" ").trim();
    const blocks: Block[] = steps.flatMap(({ name, claim, outcome, problem }) => [
      line(`${MARKS[outcome][0]} ${name}: ${outcome === "not reached" ? outcome : claim}`, MARKS[outcome][1]),
      ...(problem ? [line(`  ${problem}`)] : []),
    ]);
    if (screen) blocks.push(line("The screen then", "heading"), { kind: "code", text: screen });
    blocks.push(line(ok ? `Every step holds with ${subject}.` : `The rehearsal of ${subject} failed.`, "heading"));
    if (savedTo) blocks.push(line(`The screens and logs are in ${savedTo}`));
    else if (!ok) blocks.push(line(`For a bug report, run: acc rehearse --harness ${harness} --save report`));
    return blocks;
  },
});

async function playScenario(show: Performance): Promise<StepReport[]> {
  const steps = SCENARIO.map(({ name, claim }): StepReport => ({ name, claim, outcome: "not reached", problem: null }));
  for (const [index, { name, claim, play }] of SCENARIO.entries()) {
    try {
      await play(show, (subject) => show.photograph(`${index + 1}-${name}`, subject));
      steps[index] = { name, claim, outcome: "holds", problem: null };
    } catch (error) {
      if (show.context.signal?.aborted) throw new PanewardError("failed", "The rehearsal was cancelled.");
      steps[index] = { name, claim, outcome: "fails", problem: reportError(error).message };
      await show.photograph("failure");
      break;
    }
  }
  return steps;
}

/** Saves what the watcher believes, and returns the screen. */
async function explainFailure(show: Performance, savedTo: string | null): Promise<string | null> {
  if (!show.session) return null;
  const explanation = (await invoke("explain", {}, show.context)) as { screen: string | null };
  if (savedTo) writeFileSync(join(savedTo, "explain.json"), JSON.stringify(explanation, null, 2));
  return explanation.screen;
}
