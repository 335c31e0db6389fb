import { expect, test } from "vitest";
import { isSlashCommand, lineOf } from "../../../../src/surfaces/openclaw/inbound/slash-commands.ts";

test.each([
  ["/acc", ""],
  ["/Acc@Claw_Bot launch a  b\nnote: c", "launch a  b\nnote: c"],
  ["/auto_claude_code\nlist", "list"],
  ["/agent Fix it", "launch Fix it"],
  ["/agent_status", "list"],
  ["/agent_status fix", "status fix"],
  ["/agent_respond fix Add a test", "reply -s fix Add a test"],
  ["/agent_goal", "goal "],
  ["/agent_goal stop auth", "goal stop auth"],
  ["/agent_goal stop the tests from flaking", "goal start stop the tests from flaking"],
  ["/agent_goal edit auth Also fix the docs", "goal edit -s auth Also fix the docs"],
  ["/agent_goal --verify 'npm test' Fix auth", "goal start --verify 'npm test' Fix auth"],
  ["/acc@other_bot list", undefined],
  ["/account", undefined],
  ["/acc/file.ts is wrong", undefined],
])("%j stands for %j", (text, line) => {
  expect(lineOf(text, "claw_bot")).toBe(line);
});

test("a path is no command", () => {
  expect(["/help", "/model x", "/etc/hosts is wrong", "see /help"].map(isSlashCommand)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
