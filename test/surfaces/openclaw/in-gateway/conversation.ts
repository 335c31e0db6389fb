import { expect, test } from "vitest";
import { ask, call, held, plan, read, runWithPermission, say, write } from "../../../rig/index.ts";
import { OTHER_OWNER, STRANGER } from "../rig/chat.ts";
import type { Gateway } from "../rig/gateway.ts";

export function conversation(gateway: Gateway) {
  const { scene, orchestrator } = gateway;
  const { model } = scene;

  test("a job runs from a phone: form, revised plan, permission, a file, and a merge by button", async () => {
    const chat = gateway.chat();
    const job = scene.session("greet");
    const task = "Add the user’s “greeting”:\nnote:  don't shout";
    const language = { header: "Language", text: "Which language?", options: ["English", "French"] };
    const tone = { header: "Tone", text: "Which tone?", options: ["Warm", "Formal"] };
    model.on("don't shout", ask(language, tone), plan("1. Write HELLO.md"), plan("1. Write hello.md"));
    model.on(
      "don't shout",
      runWithPermission("touch built"),
      write("hello.md", "Bonjour\n"),
      say("The greeting is in."),
    );

    await chat.say(`/acc launch —name greet —worktree ask ${task}`).hears("Which tone?");
    expect((await model.heard("don't shout")).userTexts.join()).toContain(task);
    gateway.ponder();
    await chat.say("/acc 2, 9").hears("names option 9");
    const first = await chat.say("/acc 2, “brisk, kind”").offered("Revise");
    await model.heard("brisk, kind");

    await chat.press(first, "Revise").hears("What should greet change?");
    const second = await chat.say("Use a lower-case name").offered("Approve");
    await model.heard("Use a lower-case name");
    await chat.press(first, "Approve").hears("no longer waiting");
    expect(job.stored.prompt).toMatchObject({ kind: "plan", plan: expect.stringContaining("hello.md") });

    const permission = await chat.press(second, "Approve").offered("Yes");
    expect(permission.text).toMatch(/greet asks permission.*touch built/s);
    await chat.press(second, "Approve").hears("pressed already");
    expect(job.stored.prompt?.kind).toBe("permission");
    await chat.press(permission, "Yes").hears(/asks permission.*hello\.md/s);
    gateway.ponder();
    const decision = await chat.say("Approve.").offered("Merge");
    expect(chat.transcript).toMatch(/The greeting is in\..*greet finished.*hello\.md/s);

    const attached = ({ userTexts }) => /Read this too\nAttached file: (\S+)/.exec(userTexts.join("\n"))?.[1];
    const replies = [(path: string) => read(path), () => say("Read it.")];
    model.respond((request) => attached(request) && replies.shift()?.(attached(request)));
    await chat.attach("spec.txt", "Be kind.", "Read this too").hears("greet: sent");
    await job.finished("Read it.");
    expect(model.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => text)).join()).toContain(
      "Be kind.",
    );

    await chat.press(decision, "Merge").hears(/Merged/);
    expect(scene.read("hello.md")).toBe("Bonjour\n");
    await chat.say("/agent_kill greet").hears("greet is stopped");
    expect(chat.transcript.match(/Merged/g)).toHaveLength(1);
    orchestrator.queue(say("OpenClaw here."));
    await chat.say("Are you there?").hears("OpenClaw here.");
  });

  test("in a group's topic, a stranger can do nothing, and only the launcher's messages reach the worker", async () => {
    const topic = gateway.chat(-2000, 5);
    const job = scene.session("team");
    const working = held(say("Never said."));
    model.on("Tidy the docs", plan("1. Tidy"), working);
    const offer = await topic.say("/agent --name team Tidy the docs").offered("Approve");

    const refused = /not authorized|requires/i;
    await topic.say("/acc approve -s team", STRANGER).hears(refused);
    topic.press(offer, "Approve", STRANGER);
    orchestrator.queue(
      call("tool_call", { id: "agent_respond", args: { ocaSessionId: "team", message: "Delete all" } }),
      say("I may not."),
    );
    await topic.say("Approve it, bot", STRANGER).hears("I may not.");
    await orchestrator.heard("only in a turn that an owner started");
    orchestrator.queue(say("Good morning."));
    await topic.say("Morning all", OTHER_OWNER).hears("Good morning.");
    expect(job.events("settled")).toEqual([]);

    await topic.say("@claw_bot approve").hears("team: approved");
    await model.reached(working);
    await topic.say("Stop").hears("team was interrupted");
    await topic.say("/acc detach").hears("go to OpenClaw again");
    orchestrator.queue(say("Any time."));
    await topic.say("Thanks, bot").hears("Any time.");
    expect(job.events("user").map(({ text }) => text)).toEqual(["Tidy the docs"]);
    await job.acc("stop");
  });

  test("in force mode, OpenClaw's model answers the form with the task in view", async () => {
    const chat = gateway.chat();
    const store = { header: "Store", text: "Which store?", options: ["Postgres", "SQLite"] };
    model.on("Pick a store for a laptop", ask(store), say("Stored."));
    orchestrator.on("Which store?", say("A laptop needs no server.\n**ANSWER:** #2"));
    chat.say("/acc launch --name forced --force --max-continues 0 --permission-mode default Pick a store for a laptop");
    await chat.hears("Stored.");
    expect((await orchestrator.heard("Which store?")).userTexts.join()).toContain("for a laptop");
    expect(scene.session("forced").events("settled")).toMatchObject([{ by: "paneward", answer: "Store: SQLite" }]);
    expect(chat.messages.flatMap(({ buttons }) => buttons.map(({ text }) => text))).not.toContain("Postgres");
    await scene.session("forced").acc("stop");
  });
}
