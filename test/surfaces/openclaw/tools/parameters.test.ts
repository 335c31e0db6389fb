import { expect, test } from "vitest";
import { readCall, schemasOf } from "../../../../src/surfaces/openclaw/tools/parameters.ts";
import { TOOLS } from "../../../../src/surfaces/openclaw/tools/specs.ts";

const spec = (name: string) => TOOLS.find((tool) => tool.name === name);
const id = { ocaSessionId: "a1" };

test.each([
  [
    "agent_launch",
    { prompt: "Go", workdir: "/r", reasoning_effort: "high", worktree_strategy: "ask", worktree_base_branch: "dev" },
    "launch",
    { task: "Go", cwd: "/r", effort: "high", worktree: "ask", base: "dev" },
  ],
  [
    "agent_launch",
    { prompt: "Go", resume_session_id: "a1", fork_session: true, rewind_turns: 2, permission_mode: "plan", name: null },
    "launch",
    { task: "Go", resume: "a1", fork: true, rewind: 2, permissionMode: "plan" },
  ],
  ["agent_respond", { ...id, message: "2", interrupt: false }, "reply", { session: "a1", text: "2" }],
  [
    "agent_respond",
    { session: "a1", message: "No", interrupt: true },
    "send",
    { session: "a1", text: "No", interrupt: true },
  ],
  ["agent_respond", { ...id, approve: true, prompt_id: "p1", message: "" }, "approve", { session: "a1", prompt: "p1" }],
  ["agent_respond", { ...id, session: "", prompt_id: "", message: "Go" }, "reply", { session: "a1", text: "Go" }],
  ["agent_sessions", { ocaSessionId: "" }, "list", { limit: 20 }],
  ["agent_sessions", id, "status", { session: "a1" }],
  ["agent_session_action", { ...id, action: "review", commit: "HEAD" }, "review", { session: "a1", commit: "HEAD" }],
  [
    "agent_merge",
    { ...id, strategy: "squash", summary: "S" },
    "merge",
    { session: "a1", method: "squash", summary: "S" },
  ],
  ["agent_worktree_cleanup", { mode: "clean_safe" }, "cleanup", { mode: "clean_safe" }],
  ["agent_goal", { action: "start", goal: "G", verifier_commands: ["t"] }, "goal start", { task: "G", verify: ["t"] }],
  ["agent_goal", { ...id, action: "edit", goal: "G" }, "goal edit", { session: "a1", goal: "G" }],
  ["agent_goal", { action: "status" }, "goal list", {}],
])("%s %j runs the right verb", (name, parameters, verb, input) => {
  expect(readCall(spec(name), parameters)).toEqual({ verb, input });
});

test.each([
  ["agent_kill", {}, "needs ocaSessionId"],
  ["agent_kill", { ...id, session: "b2" }, "differ"],
  ["agent_respond", id, '"message" is missing'],
  ["agent_respond", { ...id, approve: true, message: "But skip step 2" }, "takes no message"],
  ["agent_launch", { prompt: "Go", callback: "http://127.0.0.1/" }, "takes no callback"],
  ["agent_launch", { prompt: "Go", worktree_strategy: "yes" }, '"worktree_strategy" must be one of'],
  ["agent_goal", { action: "pause" }, '"action" must be one of'],
])("%s %j is refused in the tool's own terms", (name, parameters, message) => {
  expect(() => readCall(spec(name), parameters)).toThrow(message);
});

test.each(TOOLS)("$name describes every parameter, and renames only fields that exist", (tool) => {
  const { properties } = schemasOf(tool).parameters;
  expect(Object.keys(properties).filter((name) => !properties[name].description)).toEqual([]);
  const fields = Object.values(tool.verbs).flatMap(({ input }) => Object.keys(input.shape));
  expect(fields).toEqual(expect.arrayContaining(Object.keys(tool.names ?? {})));
});
