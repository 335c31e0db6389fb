import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ACC, type SessionHandle, say } from "../rig/index.ts";
import { type Cast, timesTold } from "./cast.ts";
import { askForm, picked, STORE } from "./forms.ts";
import { askToTouch } from "./permissions.ts";

/** Types into the pane as a person would, and waits to see it there. */
export async function typeInPane(job: SessionHandle, text: string) {
  await job.tmux("send-keys", "-l", text);
  await expect.poll(() => job.screen()).toContain(text);
}

/** Presses Enter until it shows an effect: just after typing or a redraw, a TUI may take it for part of a paste. */
export async function enterUntil(job: SessionHandle, done: () => unknown) {
  const press = async () => Boolean(done()) || void (await job.tmux("send-keys", "Enter"));
  await expect.poll(press, { interval: 700 }).toBe(true);
}

export function person(cast: Cast) {
  const { scene } = cast;

  test("a draft is neither sent nor lost, and is journalled once its writer sends it", async () => {
    const job = await cast.shared();
    const draft = "half a thought";
    await typeInPane(job, draft);
    const { request } = await cast.converse(job);
    expect(timesTold(request, draft)).toBe(0);
    await expect.poll(() => job.screen()).toContain(draft);

    const mark = job.mark();
    await enterUntil(job, () => job.events("user", mark)[0]);
    await job.event("finished", mark);
    expect(job.events("user", mark)).toMatchObject([{ text: expect.stringContaining(draft), typedInPane: true }]);
  });

  test("a message gets through while the pane is in copy mode", async () => {
    const job = await cast.shared();
    await job.tmux("copy-mode");
    const text = `${cast.cue(say("Heard in copy mode."))}\nwith a second line`;
    await job.send(text);
    await job.finished("Heard in copy mode.");
    // A harness that is sent no keys leaves the person where they were.
    await job.tmux("copy-mode", "-q");
    expect(timesTold(await scene.model.heard(text), text)).toBe(1);
  });

  test("a permission that is answered in the pane is settled", async () => {
    const { job, mark, prompt } = await askToTouch(cast, "by-hand.txt");
    await enterUntil(job, () => job.events("settled", mark)[0]);
    await job.finished("Touched by-hand.txt.");
    expect(job.events("settled", mark)).toMatchObject([{ promptId: prompt.id, by: "pane" }]);
  });

  test("prompts keep their identity and stay answerable when someone attaches from a small window", async () => {
    const { job, mark, prompt } = await askToTouch(cast, "small.txt");
    await attachFromSmallWindow(cast, job);
    await job.acc("approve", "--prompt", prompt.id);
    await job.finished("Touched small.txt.");
    expect(job.events("prompt", mark)).toHaveLength(1);
    await cast.converse(job);
  });

  cast.testWith("questions")("a form that opens in a small window is read whole", async () => {
    await attachFromSmallWindow(cast, await cast.shared(cast.traits.asksIn));
    const wordy = { ...STORE, text: `${STORE.text} ${"Think of backups, of replicas and of cost.".repeat(3)}` };
    const { job, prompt, outcome } = await askForm(cast, wordy);
    expect(prompt.questions[0].text).toBe(wordy.text);
    await job.acc("form", "3");
    expect(picked(await outcome(), STORE)).toEqual(["Redis"]);
  });

  cast.testWith("newConversation")("a new conversation begun in the pane is followed", async () => {
    const job = await cast.fresh();
    const before = job.stored.conversationId;
    if (cast.traits.newConversation) await cast.traits.newConversation(job);
    else {
      await typeInPane(job, "/clear");
      await job.tmux("send-keys", "Enter");
    }
    await expect.poll(() => job.screen()).not.toContain("Ready.");
    const { request } = await cast.converse(job);
    expect(request.assistantTexts).not.toContain("Ready.");
    expect(job.stored.conversationId).not.toBe(before);
    expect(job.events("prompt").filter(({ prompt }) => prompt.kind !== "dialog")).toEqual([]);
  });
}

/** Runs `acc attach` inside another tmux, whose window is the size of a phone's. */
async function attachFromSmallWindow({ scene }: Cast, job: SessionHandle) {
  // The last test's server may still be exiting, and would turn this one's client away.
  const socket = join(mkdtempSync(join(scene.home.root, "outer-")), "sock");
  const outer = (...args: string[]) => scene.exec("tmux", ["-S", socket, ...args]);
  const attach = [process.execPath, ACC, "attach", "-s", job.name];
  await outer("-f", "/dev/null", "new-session", "-d", "-x", "44", "-y", "14", ...attach);
  const width = async () => Number(await job.tmux("display-message", "-p", "#{pane_width}"));
  onTestFinished(async () => void (await outer("kill-server")));
  await expect.poll(width).toBeLessThan(100);
}
