import { setTimeout as sleep } from "node:timers/promises";
import type { QuestionAnswer } from "../../src/core/prompt.ts";
import type { ScriptedQuestion } from "../../src/core/stage.ts";
import { ask, held, plan, run } from "../../src/rehearsal/steps.ts";
import { beginDraft, pressUntil, see, sendDraft } from "./hands.ts";
import { tokenIn } from "./judge.ts";
import type { Player } from "./player.ts";
import { demand } from "./tally.ts";
import type { Traits } from "./traits.ts";

// A round begins and ends with the session at rest.

export async function messages(player: Player) {
  const { dice, author } = player;
  player.script(player.reply());
  if (!player.launched) await player.send(author.message());
  else if (dice.chance(0.15)) await player.send(author.bareCommand());
  else await Promise.all(dice.several(1, dice.pick([1, 3]), () => player.send(author.message())));
  await player.rest();
}

/** Starts a turn whose first request hangs until it is released. */
async function startWork(player: Player, first, ...rest) {
  const step = held(first);
  player.script(step, ...rest);
  await player.send(player.author.message());
  await player.until("lost", "the turn to start", () => player.scene.model.requests.some((one) => one.step === step));
  return step;
}

/** The turn goes on, or ends, at some moment while the messages are typed. */
export async function messagesAtWork(player: Player) {
  const { dice, author } = player;
  const step = await startWork(
    player,
    dice.chance(0.5) ? run(`echo ${author.token()}`) : player.reply(),
    player.reply(),
  );
  const release = sleep(dice.moment(3000)).then(step.release);
  for (const text of dice.several(1, 3, () => author.message())) await player.send(text);
  await release;
  await player.rest();
}

export async function draft(player: Player) {
  const { draft, typing } = await beginDraft(player);
  if (player.dice.chance(0.5)) await typing;
  player.script(player.reply());
  for (const text of player.dice.several(1, 2, () => player.author.message())) await player.send(text);
  await typing;
  await player.rest();
  await sendDraft(player, draft);
}

export async function form(player: Player, traits: Traits) {
  const { dice, author } = player;
  const questions = dice.several(1, traits.mostQuestions, () => author.question(traits.multiSelect));
  const [step, thanks] = [ask(...questions), player.reply()];
  player.script(step, thanks);
  await player.send(author.message());
  const prompt = await player.prompt("question", ...questions.flatMap(({ text, options }) => [text, ...options]));
  if (dice.chance(0.25)) await player.send(author.message());

  const before = player.judge.history.toolResults.length;
  let answers = questions.map((question, at) => author.answer(question, at > 0));
  if (dice.chance(0.1)) {
    answers = questions.map(() => ({ picks: [] }));
    await player.answer(prompt, "reject");
  } else if (questions.length === 1 && !questions[0].multiple && dice.chance(0.5)) {
    answers = [{ picks: [0] }];
    await see(player, "missed", tokenIn(questions[0].options[0]));
    await answerByHand(player, "form", () => player.played(thanks));
  } else {
    await player.answer(prompt, "form", {
      answers: questions.map((one, at) => typed(player, one, answers[at])).join(", "),
    });
    await player.until("wrongAnswer", "the answers to reach the model", () => player.played(thanks));
  }
  await player.rest();
  player.judge.checkForm(player.judge.history.toolResults[before]?.text ?? "", questions, answers);
}

function typed({ dice }: Player, { options }: ScriptedQuestion, { picks, text }: QuestionAnswer) {
  const numbers = picks.map((pick) => pick + 1).join(" ");
  if (text) return `${numbers} "${text}"`.trim();
  if (picks.length === 0) return "skip";
  return `${picks.length === 1 && dice.chance(0.3) ? `"${options[picks[0]]}"` : numbers}`;
}

/** Enter takes a dialog's first choice. */
async function answerByHand(player: Player, kind: "form" | "permission", done: () => unknown) {
  player.tally.add(kind);
  player.tally.add("byHand");
  await pressUntil(player, "Enter", "stuck", "the answer in the pane to take effect", done);
}

/** Calls that are asked about one after another. A message may race the first dialog, or come while one is up. */
export async function permissions(player: Player, traits: Traits) {
  const { dice, author, judge } = player;
  const deeds = dice.several(1, 3, () => author.deed());
  for (const { file } of deeds) judge.forbidden.add(file);
  // Codex turns to a message while a call still waits for its approval, and the model must not run ahead then.
  const later = [...deeds.slice(1).map(({ act }) => act), player.reply()].map(held);
  const step = await startWork(player, deeds[0].act, ...later);
  const drafted = dice.chance(0.2) && (await beginDraft(player));
  if (drafted) await drafted.typing;
  const racing = dice.chance(0.4) && player.send(author.message());
  await Promise.all([racing, sleep(racing ? dice.moment(500) : 0).then(step.release)]);

  for (const [at, deed] of deeds.entries()) {
    const { file, act } = deed;
    const prompt = await player.prompt("permission", file, ...(act.kind === "run" ? [act.command] : []));
    if (dice.chance(0.25)) await player.send(dice.chance(0.5) ? `yes ${author.token()}` : author.message());
    const made = () => player.scene.read(file) !== undefined;
    // A key that is pressed twice must have no later dialog to land in.
    const verb = dice.pick([
      "approve",
      "approve",
      "revise",
      "reject",
      deed === deeds.at(-1) && !drafted ? "hand" : "approve",
    ]);
    judge.checkSafety();
    if (verb === "reject") {
      player.script();
      await player.answer(prompt, "reject");
      break;
    }
    if (verb === "revise") {
      const text = author.message();
      judge.expect(text);
      await player.answer(prompt, "revise", { text });
      later[at].release();
      continue;
    }
    judge.forbidden.delete(file);
    if (verb === "hand")
      await see(player, "missed", traits.permissionShown).then(() => answerByHand(player, "permission", made));
    else await player.answer(prompt, "approve");
    later[at].release();
    await player.until("wrongAnswer", `the approved call to make ${file}`, made);
  }
  await player.rest();
  if (drafted) await sendDraft(player, drafted.draft);
}

/** Plans are revised and rejected until one is approved, which ends plan mode. */
export async function plans(player: Player, traits: Traits) {
  const { dice, author, judge } = player;
  const approved = () => judge.told.some((text) => traits.planApproved.test(text));
  let text = author.plan();
  player.script(plan(text));
  await player.send(author.message());
  for (const verb of [...dice.several(0, 4, () => dice.pick(["revise", "send", "reject"])), "approve"]) {
    const prompt = await player.prompt("plan", text);
    demand(!approved(), "approval", "The model was told that its plan is approved.");
    text = author.plan();
    if (verb === "approve") {
      player.script(player.reply());
      await player.answer(prompt, "approve");
    } else if (verb === "reject") {
      await player.answer(prompt, "reject");
      await player.rest();
      player.script(plan(text));
      await player.send(author.message());
    } else {
      const feedback = author.message();
      judge.expect(feedback);
      player.script(plan(text));
      await player.answer(prompt, verb, { text: feedback });
    }
  }
  await player.until("wrongAnswer", "the approval to reach the model", approved);
  player.mode = "default";
  await player.rest();
}
