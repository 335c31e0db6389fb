import { stripTypeScriptTypes } from "node:module";
import { PanewardError } from "../../core/errors.ts";
import { MAX_SOURCE_CHARACTERS } from "./limits.ts";

const GUIDANCE =
  "Write JavaScript or TypeScript, such as: return await acc.list(). " +
  "A script has no shell, files, network or modules: to run commands, launch a worker.";

const SHELL_TEXT =
  /^(?:#!.*\b(?:ba|z|da)?sh\b|(?:\$ )?(?:\.{1,2}\/\S+|(?:acc|paneward|bash|sh|sudo|cd|ls|pwd|cat|echo|grep|rg|find|mkdir|rm|cp|mv|curl|git|gh|npm|npx|pnpm|node|python3?|pytest|make|cargo|tmux)(?: +[^\s(=.`]| +\.{1,2}(?:\s|\/|$)|$)))/;

/** Turns a program, which may use `await` and `return` at its top level, into the source of an async function. */
export function prepareSource(code: string): string {
  if (code.length > MAX_SOURCE_CHARACTERS) {
    throw new PanewardError("usage", `The script is longer than ${MAX_SOURCE_CHARACTERS} characters.`, "Shorten it.");
  }
  const text = code.trim();
  if (!text) throw new PanewardError("usage", "The script is empty.", GUIDANCE);
  if (SHELL_TEXT.test(text)) {
    throw new PanewardError("usage", "That is shell text, and it was not run.", GUIDANCE);
  }

  // Node warns that type stripping is experimental, which is nothing that the user could act on.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    // Types become spaces and the wrapper adds no line, so errors name the lines of the script as written.
    return stripTypeScriptTypes(`(async () => {${code.replace(/^#!/, "//")}\n})`);
  } catch (error) {
    const { message, stack = "" } = error as Error;
    const [, row] = /^:(\d+)/.exec(stack) ?? [];
    const problem = message.replace(/\. Expected .*/s, ".");
    throw new PanewardError(
      "usage",
      `The script has a syntax error${row ? ` at line ${row}` : ""}: ${problem}`,
      GUIDANCE,
    );
  } finally {
    process.emitWarning = emitWarning;
  }
}
