import { describe, expect, onTestFinished, test } from "vitest";
import { ScriptedModel } from "../../src/rehearsal/model.ts";
import { apiError, held, plainStage, plan, read, say, usageLimit } from "../rig/index.ts";

async function chatModel(stage = {}) {
  const model = new ScriptedModel();
  onTestFinished(() => model.close());
  const url = await model.serve({ ...plainStage("openai-chat"), ...stage });
  const post = (messages, signal?) =>
    fetch(`${url}/v1/chat/completions`, { method: "POST", body: JSON.stringify({ model: "m1", messages }), signal });
  const reply = async (messages) => (await (await post(messages)).json()).choices[0].message;
  const answer = async (...texts) => (await reply(texts.map(user))).content;
  return { model, post, reply, answer };
}

const user = (content) => ({ role: "user", content });

describe("choosing a step", () => {
  test("conversations play their own cues, and only the newest", async () => {
    const { model, answer } = await chatModel();
    model.on("task 1", say("a1"), say("a2"));
    model.on("task 10", say("b1"));
    model.on("later", say("c1"));
    expect(await answer("do task 10")).toBe("b1");
    expect(await answer("do task 1")).toBe("a1");
    expect(await answer("do task 1", "later")).toBe("c1");
    expect(await answer("do task 1", "later")).toBe("Done.");
  });

  test("the queue comes before responders, and side calls take no step", async () => {
    const { model, answer } = await chatModel({ sideCall: (request) => request.userTexts.find((t) => t === "title") });
    model.respond((request) => say(`echo ${request.userTexts}`));
    model.queue(say("first"));
    expect([await answer("title"), await answer("x"), await answer("y")]).toEqual(["title", "first", "echo y"]);
    expect(model.requests).toHaveLength(2);
  });

  test("an act of several responses goes on in the conversation that began it", async () => {
    const perform = () => ["one", "two"].map((name) => [{ type: "call", name, input: {} }]);
    const { model, reply, answer } = await chatModel({ perform });
    model.queue({ ...plan("p"), preface: "Thinking." });
    const first = await reply([user("go")]);
    expect(first.content).toBe("Thinking.");
    expect(await answer("another conversation")).toBe("Done.");
    const second = await reply([user("go"), { role: "tool", tool_call_id: first.tool_calls[0].id, content: "ok" }]);
    expect(second.tool_calls[0].function.name).toBe("two");
  });
});

test("failures, a script's own too, reach the harness as HTTP errors", async () => {
  const { model, post } = await chatModel();
  model.queue(apiError(503, "Down."), usageLimit(0), read("a.txt"));
  expect([(await post([])).status, (await post([])).status]).toEqual([503, 429]);
  expect((await (await post([])).json()).error.message).toBe("The script failed: A plain stage cannot read.");
});

test("a held step reports its usage only once it is released", async () => {
  const { model, answer } = await chatModel();
  const step = held({ ...say("late"), usage: { input: 5, output: 7, cacheRead: 11 } });
  model.queue(step);
  const answered = answer("go");
  expect((await model.reached(step)).tokens).toBeNull();
  step.release();
  expect(await answered).toBe("late");
  expect(model.usage()).toEqual({ input: 5, output: 7, cacheRead: 11, cacheWrite: 0 });
});
