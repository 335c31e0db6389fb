import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PERMISSION_MODES } from "../../../../src/core/session.ts";
import { tighten } from "../../../../src/harness/opencode/plugin/rules.ts";

const ACTIONS = ["read", "edit", "shell", "external_directory", "tracker_create_issue"];
const OWN = ["/data/tool-output"];

/** As OpenCode decides, for patterns with at most a final star. */
function decide(rules, action, resource) {
  const matches = (pattern, text) => (pattern.endsWith("*") ? text.startsWith(pattern.slice(0, -1)) : text === pattern);
  return rules.findLast((rule) => matches(rule.action, action) && matches(rule.resource, resource))?.effect ?? "ask";
}

test.for([
  ["plan", ["read"]],
  ["default", ["read"]],
  ["acceptEdits", ["read", "edit"]],
  ["auto", ["read", "edit", "shell", "tracker_create_issue"]],
  ["bypassPermissions", ACTIONS],
])("what %s leaves unasked", ([mode, unasked]) => {
  const rules = tighten([{ action: "*", resource: "*", effect: "allow" }], mode, OWN);
  expect(ACTIONS.filter((action) => decide(rules, action, "x") === "allow")).toEqual(unasked);
  expect(decide(rules, "external_directory", "/data/tool-output/*")).toBe("allow");
});

test("whatever the rules, a mode only ever turns an allowance into a question", async () => {
  const rule = fc.record({
    action: fc.constantFrom("*", ...ACTIONS),
    resource: fc.constantFrom("*", "git *", "git push", "/data/*"),
    effect: fc.constantFrom("allow", "ask", "deny"),
  });
  const onlyTightens = fc.property(fc.array(rule), fc.constantFrom(...PERMISSION_MODES), (rules, mode) => {
    const tightened = tighten(rules, mode, OWN);
    for (const action of ACTIONS) {
      for (const resource of ["x", "git log", "git push", "/data/tool-output/1"]) {
        const before = decide(rules, action, resource);
        expect(before === "allow" ? ["allow", "ask"] : [before]).toContain(decide(tightened, action, resource));
      }
    }
  });
  await fc.assert(onlyTightens, { seed: 20_270_104, numRuns: 300 });
});
