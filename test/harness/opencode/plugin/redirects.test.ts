import { expect, test } from "vitest";
import { askable } from "../../../../src/harness/opencode/plugin/redirects.ts";

test.each([
  "cd . > f",
  "pushd . &>f",
  "cd ';' >f",
  "cd $'\\';' >f",
  "cd . >&f",
  "cd . >/dev/null.txt",
  "cd . 2>&1 >f",
  "cd . \\\n > f",
  "if builtin cd . >| f; then cd .; fi",
  "# it's\ncd . > f # '",
])("%j gets a command that OpenCode asks about", (line) => {
  expect(askable(line)).toBe(`true; ${line}`);
});

test.each(["cd app && npm test > out 2>&1", "pushd app >/dev/null 2>&1; make", "git commit -m 'cd a > b'"])(
  "%j is left to the user's own rules",
  (line) => expect(askable(line)).toBe(line),
);
