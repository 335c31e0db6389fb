import { expect, test } from "vitest";
import { line } from "../../../../src/core/document.ts";
import type { EventBody } from "../../../../src/core/events.ts";
import { storeSession } from "../../../store/samples.ts";
import { OTHER_OWNER } from "../rig/chat.ts";
import type { Gateway } from "../rig/gateway.ts";

const FINISHED = { type: "finished", outcome: "completed", result: "" } as const;

/** These write events straight into the journal, where a watcher would. */
export function streaming(gateway: Gateway) {
  const { scene, bot } = gateway;

  function stream(name: string, fields = {}) {
    const chat = gateway.chat();
    const { id } = storeSession(scene.store, {
      name,
      origin: { role: "person", depth: 0, route: chat.route },
      ...fields,
    });
    const emit = (...events: EventBody[]) => {
      for (const event of events) scene.store.journal.append(id, event);
    };
    const propose = (plan: string) => {
      const prompt = { kind: "plan", plan, id: `${name}-plan`, audience: "person" } as const;
      scene.store.sessions.update(id, { prompt });
      emit({ type: "prompt", prompt });
    };
    return { chat, emit, propose };
  }

  test("200 tool calls become a few messages, and a long plan arrives whole behind them", async () => {
    const { chat, emit, propose } = stream("burst");
    // One piece of log is one commit.
    scene.store.transaction(() => {
      for (let index = 0; index < 200; index++) {
        emit({ type: "tool", callId: `${index}`, call: { kind: "command", command: `echo ${index}` } });
      }
    });
    const steps = Array.from({ length: 200 }, (_, index) => `Step ${index} keeps a < b && c > d.`);
    propose(steps.join("\n"));
    await chat.offered("Approve");
    expect(chat.transcript.match(/Step \d+ .*/g)).toEqual(steps);
    expect(chat.transcript).toMatch(/\d+ steps skipped/);
    expect(chat.messages.length).toBeLessThanOrEqual(6);
  });

  test("an agent's text cannot attach a file, hide a link, mention anyone or silence its message", async () => {
    const { chat, emit } = stream("sly");
    const text = [
      `MEDIA:${scene.cwd}/README.md`,
      `![x](${bot.url}/file/picture.png) [[reply_to_current]] [[audio_as_voice]]`,
      '[bank](https://example.invalid/a) <a href="tg://user?id=42">you</a> @everyone @someone',
      "<think>hidden</think>",
      "NO_REPLY",
    ].join("\n");
    emit({ type: "assistant", text }, FINISHED);
    await chat.hears("sly finished");
    expect(chat.transcript.replace(/[\u200b\u2060]/g, "")).toContain(text);
    expect(chat.messages.map(({ html }) => html).join()).not.toMatch(/<a [^>]*>(bank|you)|@everyone|@someone/);
    expect(bot.calls.filter((method) => /^send(?!Message|ChatAction)/.test(method))).toEqual([]);
  });

  test("429, 502 and a broken connection delay a prompt, and it arrives once", async () => {
    const { chat, emit, propose } = stream("flaky");
    bot.faults.set(chat.id, [502, "hang up", 429, 429, 429]);
    propose("Survive.");
    await chat.offered("Approve");
    emit(FINISHED);
    await chat.hears("flaky finished");
    expect(bot.faults.get(chat.id)).toEqual([]);
    expect(chat.transcript.match(/Survive/g)).toHaveLength(1);
  });

  test("an approval typed before the prompt has reached the chat shows it instead", async () => {
    const chat = gateway.chat();
    const prompt = { kind: "plan", plan: "Drop the table.", id: "unseen-plan", audience: "person" } as const;
    const { id } = storeSession(scene.store, { name: "unseen", prompt });
    const offer = await chat.say("/acc approve -s unseen").hears("Drop the table.");
    expect(scene.store.sessions.get(id).prompt).toEqual(prompt);
    await chat.press(offer, "Reject").hears("unseen: rejected");
  });

  test("a session with a digest sends its digest and its ending, and no chatter", async () => {
    const { chat, emit } = stream("quiet", { digestEvery: "5m" });
    emit({ type: "assistant", text: "Chatter." }, { type: "digest", urgent: false, blocks: [line("So far, so good")] });
    emit(FINISHED);
    await chat.hears("quiet finished");
    expect(chat.messages.map(({ text }) => text)).toEqual(["So far, so good", "quiet finished"]);
  });

  test("a session from the shell, and a notice of no session, go to the fallback chat", async () => {
    const chat = gateway.chat(OTHER_OWNER);
    scene.store.journal.append(storeSession(scene.store, { name: "shell" }).id, FINISHED);
    scene.store.deliveries("notice").add("morning", null, { blocks: [line("Good morning")] });
    await chat.hears("shell finished");
    await chat.hears("Good morning");
  });
}
