import { expect, test } from "vitest";
import { say } from "../rig/index.ts";
import { type Cast, timesTold } from "./cast.ts";

const LARGE = Array.from({ length: 2000 }, (_, i) => `Line ${i} of a long log that somebody has pasted here.`).join(
  "\n",
);

/** What is sent, and what must arrive where that differs. */
const AWKWARD: [name: string, sent: string, arrives?: RegExp][] = [
  ["a shell escape", "!touch escaped.txt"],
  ["a slash command", "/help me with this"],
  ["a lone slash command", "/compact"],
  ["exit", "exit"],
  ["a final backslash", "the path ends in \\"],
  ["a final mention", "have a look at @notes.t"],
  ["a final emoji code", "thanks :smi"],
  ["tmux syntax", "-t %0 #{pane_id} $(id) 'single' \"double\" ;"],
  ["CJK and emoji", "请修复这个错误 🚀 テスト 👩‍💻 done"],
  ["a tab", "name\tsize", /name\s+size/],
  ["CRLF", "first line\r\nsecond line\r\n\r\n!third line", /first line\nsecond line\n\n!third line/],
  [
    "escape sequences",
    "red \x1b[31mword\x1b[0m \x1b[201~\r!touch escaped.txt\x03 end",
    /red .*word.*escaped\.txt.* end/s,
  ],
  ["100 kB", LARGE],
];

/** The room that a harness gets for a guard, such as a leading `> `, or for the wrapper of a long paste. */
const slack = (sent: string) => (sent.length > 800 ? 400 : 4);

export function messages(cast: Cast) {
  const { scene } = cast;

  test.for(AWKWARD)("%s arrives once, as text", async ([name, sent, arrives]) => {
    const job = await cast.shared();
    const mark = job.mark();
    const reply = say(`I have read the message with ${name}.`);
    scene.model.queue(reply);
    await job.send(sent);
    await job.finished(`with ${name}.`);

    const { userTexts } = await scene.model.reached(reply);
    const copies = userTexts.filter(
      (text) => (arrives ? arrives.test(text) : text.includes(sent)) && text.trim().length <= sent.length + slack(sent),
    );
    expect(copies).toHaveLength(1);
    expect(job.events("user", mark).map((event) => Boolean(event.typedInPane))).toEqual([false]);
    expect(scene.read("escaped.txt")).toBeUndefined();
  });

  test("messages sent at the same moment all arrive, unmixed", async () => {
    const job = await cast.shared();
    const mark = job.mark();
    const texts = ["apples", "pears", "plums"].map((fruit) => `Remember to buy ${fruit}.`);
    await Promise.all(texts.map((text) => job.send(text)));
    await Promise.all(texts.map((text) => job.event("user", mark, (event) => event.text.includes(text))));
    const { request } = await cast.converse(job);
    expect(texts.map((text) => timesTold(request, text))).toEqual([1, 1, 1]);
  });
}
