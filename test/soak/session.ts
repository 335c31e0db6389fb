import { postMortem } from "../rig/post-mortem.ts";
import { Scene } from "../rig/scene.ts";
import { Player } from "./player.ts";
import { draft, form, messages, messagesAtWork, permissions, plans } from "./rounds.ts";
import { demandNoStrays } from "./strays.ts";
import type { Tally } from "./tally.ts";
import { TRAITS, type Traits } from "./traits.ts";

export interface Sitting {
  harness: string;
  /** Another executable than the pinned one. */
  command?: string;
  seed: number;
  /** Which of the seed's sessions. Each has its own dice, so that one can be played alone. */
  number: number;
  /** How many rounds follow the plan. */
  rounds: number;
}

/** Plays one session in a scene of its own, up to its first fault. */
export async function playSession({ harness, command, seed, number, rounds }: Sitting, tally: Tally) {
  const scene = await new Scene({
    harness,
    git: true,
    settings: { harnesses: { [harness]: { command: command && [command] } } },
  }).open();
  const player = new Player(scene.session("soak"), `${seed} ${harness} ${number}`, tally);
  tally.add("session");
  try {
    for (const round of programme(player, TRAITS[harness], rounds)) {
      player.note(`── ${round.name}`);
      await round(player, TRAITS[harness]);
    }
    await player.mischief.subside();
    await player.rest();
    await player.acc("stop");
    await player.mischief.subside();
    await demandNoStrays(scene);
  } catch (error) {
    const replay = `npm run soak -- ${harness} --seed ${seed} --session ${number}${command ? ` --command ${command}` : ""}`;
    const steps = player.steps.slice(-16);
    const open = (player.launched ? scene.store.inbox.open(player.job.stored.id) : []).map(
      ({ intent, status, reason, checkpoint }) => `open: ${JSON.stringify([intent.kind, status, reason, checkpoint])}`,
    );
    tally.fail(
      error,
      [`At step ${player.steps.length} of: ${replay}`, ...steps, ...open, await postMortem(scene)].join("\n"),
    );
  } finally {
    await player.mischief.subside();
    await scene.close();
  }
}

function* programme(player: Player, { asksIn }: Traits, rounds: number) {
  const { dice } = player;
  const anyMode = () => [messages, messagesAtWork, draft, ...(asksIn.includes(player.mode) ? [form, form, form] : [])];
  if (asksIn.includes(player.mode) || player.mode === "default") yield messages;
  if (player.mode === "plan") {
    if (asksIn.includes("plan")) yield* dice.several(0, rounds, () => dice.pick(anyMode()));
    yield plans;
  }
  for (let round = 0; round < rounds; round++) yield dice.pick([...anyMode(), permissions, permissions, permissions]);
}
