import type { Screen } from "../../core/terminal.ts";

/**
 * The agent named under the input box, which the next message goes to; undefined while the box is not drawn.
 * Past messages, tool output and dialogs have the same bar, but end in an empty line, and all stand above the box.
 */
export function agentShown({ lines }: Screen): string | undefined {
  const lowest = lines.findLast((line) => /^ *┃/.test(line));
  return /^ *┃ {2}(\S+(?: \S+)*?) · \S/.exec(lowest ?? "")?.[1];
}
