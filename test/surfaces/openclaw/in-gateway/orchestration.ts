import { expect, test } from "vitest";
import { GitHub } from "../../../operations/worktree/github.ts";
import { apiError, call, plan, say, write } from "../../../rig/index.ts";
import { storeSession } from "../../../store/samples.ts";
import { CODE_MODE_OWNER, type Gateway } from "../rig/gateway.ts";

/** The host keeps a plugin's tools behind its tool search. */
const tool = (id: string, args: object) => call("tool_call", { id, args });

export function orchestration(gateway: Gateway) {
  const { scene, orchestrator } = gateway;
  const { model } = scene;

  test("it launches, approves the plan, merges the branch, and the chat gets one account of it", async () => {
    const chat = gateway.chat();
    const launch = { name: "notes", prompt: "Write the notes", worktree_strategy: "delegate" };
    orchestrator.on("Have oca write notes", tool("agent_launch", launch), say("Started."));
    model.on("Write the notes", plan("1. Write notes.md"), write("notes.md", "Noted\n"), say("Notes written."));
    const other = storeSession(scene.store, { name: "bystander" });
    orchestrator.on(
      "1. Write notes.md",
      tool("agent_respond", { ocaSessionId: other.id, message: "Go" }),
      tool("agent_launch", { prompt: "More" }),
      tool("agent_respond", { ocaSessionId: "notes", approve: true }),
    );
    orchestrator.on("+Noted", tool("agent_merge", { ocaSessionId: "notes", summary: "Adds the notes file." }));

    await chat.say("/agent_policy pr-allowed").hears("pr-allowed");
    const permission = await chat.say("Have oca write notes").offered("Yes");
    await orchestrator.heard("can reach no other");
    await orchestrator.heard("agent_launch works only in a turn that an owner started");
    await chat.press(permission, "Yes").hears(/Merged.*Adds the notes file/s);
    expect(scene.read("notes.md")).toBe("Noted\n");
    expect(chat.transcript).toMatch(/Answered by the orchestrator: approved.*notes finished.*Merged/s);
    expect(chat.messages.flatMap(({ buttons }) => buttons.map(({ text }) => text))).not.toContain("Approve");
    expect(orchestrator.requests.filter(({ userTexts }) => /Notes written/.test(userTexts.join()))).toEqual([]);
    await scene.session("notes").acc("stop");
  });

  test("it starts a goal whose check the person allows, and opens a pull request for the result", async () => {
    const chat = gateway.chat();
    const github = await new GitHub().open(scene);
    const goal = {
      action: "start",
      name: "answer",
      goal: "Write the answer",
      verifier_commands: ["grep 42 answer.txt"],
      permission_mode: "acceptEdits",
      worktree_strategy: "delegate",
    };
    orchestrator.on("Loop until it is right", tool("agent_goal", goal), say("Looping."));
    model.on("Write the answer", write("answer.txt", "42\n"), say("Answer written."));
    orchestrator.on("+42", tool("agent_pr", { ocaSessionId: "answer", summary: "Adds the answer." }));

    const checks = await chat.say("Loop until it is right").offered("Allow them");
    await chat.press(checks, "Allow them").hears("https://github.com/acme/app/pull/1");
    expect(github.pulls).toMatchObject([{ baseRefName: "main", body: expect.stringContaining("Adds the answer.") }]);
    expect(await github.git("show", `${github.pulls[0].headRefName}:answer.txt`)).toBe("42");
    await scene.session("answer").acc("stop");
  });

  test("a plan that it escalates is the person's alone, and its summary follows the status line", async () => {
    const chat = gateway.chat();
    orchestrator.on(
      "Purge the logs",
      tool("agent_launch", { name: "purge", prompt: "Remove old logs" }),
      say("Started."),
    );
    model.on("Remove old logs", plan("1. Delete logs/"), say("The logs are gone."));
    orchestrator.on(
      "1. Delete logs/",
      tool("agent_escalate", { ocaSessionId: "purge", reason: "It deletes data." }),
      tool("agent_respond", { ocaSessionId: "purge", approve: true }),
    );
    orchestrator.on("The logs are gone.", say("Old logs were removed."));

    expect((await chat.say("Purge the logs").offered("Approve")).text).toMatch(/It deletes data.*Delete logs/s);
    await orchestrator.heard("only they can approve it");
    gateway.ponder();
    await chat.say("Approve").hears("Old logs were removed.");
    expect(chat.transcript).toMatch(/purge finished\nOld logs were removed\.$/);
    expect(scene.session("purge").events("settled")).toMatchObject([{ by: "person" }]);
    await scene.session("purge").acc("stop");
  });

  test.each([
    ["only talks", say("Looks fine."), /did not decide. It said: Looks fine/],
    ["stays silent", say("NO_REPLY"), /orchestrator (failed|did not decide)/],
    ["fails", apiError(400, "No such model."), /orchestrator failed/],
  ])("if it %s, the person gets the plan", async (how, step, reason) => {
    const chat = gateway.chat();
    const prompt = { kind: "plan", plan: `Plan that ${how}`, id: how, audience: "orchestrator" } as const;
    const origin = {
      role: "orchestrator",
      depth: 0,
      route: chat.route,
      agentSessionKey: `agent:main:${chat.id}`,
    } as const;
    orchestrator.respond(({ userTexts }) => (userTexts.join().includes(prompt.plan) ? step : undefined));
    const { id } = storeSession(scene.store, { name: `review-${chat.id}`, origin, prompt });
    scene.store.journal.append(id, { type: "prompt", prompt });
    const { text } = await chat.offered("Approve");
    expect(text).toMatch(reason);
    expect(text).toContain(prompt.plan);
  });

  test("under Code Mode, a script gets each tool's details and its structured errors", async () => {
    storeSession(scene.store, { name: "scripted" });
    const code = `
      const { result } = await agent_sessions({});
      const { id } = result.sessions.find((session) => session.name === "scripted");
      const output = await agent_output({ ocaSessionId: id });
      const missing = await agent_output({ ocaSessionId: "***" });
      const others = [
        await agent_sessions({ ocaSessionId: id }),
        await agent_stats({}),
        await agent_goal({ action: "status" }),
        await agent_repo_policy({ all: true }),
        await agent_worktree_status({}),
        await agent_worktree_cleanup({ mode: "preview_safe" }),
        await agent_session_action({ action: "suspend", ocaSessionId: id }),
        await agent_kill({ ocaSessionId: id }),
      ];
      const failures = others.filter(({ ok }) => !ok);
      return ["RESULT", output.result.state, missing.error.code, JSON.stringify(failures)].join("/");`;
    orchestrator.on("Count the sessions", call("exec", { code }), say("Counted."));
    await gateway.chat(CODE_MODE_OWNER).say("Count the sessions").hears("Counted.");
    const { toolResults, tools } = await orchestrator.until(
      "the script's result",
      (request) => request.step.text === "Counted.",
    );
    expect(tools).not.toContain("tool_call");
    expect(toolResults.at(-1).text).toContain("RESULT/suspended/not_found/[]");
  });
}
