/** Quoted text, escapes and comments, in which no operator counts. */
const LITERAL = /\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<![^\s;&|(])#[^\n]*/gs;
const WRITES_NOTHING = /&?>+\s*\/dev\/null(?![^\s;&|)])|>&\d(?![^\s;&|)])/g;

/**
 * OpenCode never asks about a change of folder, so `cd . > file` would empty any file unasked.
 * Such a line gets a command in front of it that does nothing, and that OpenCode does ask about.
 */
export function askable(line: string): string {
  const commands = line
    .replace(LITERAL, "_")
    .replace(WRITES_NOTHING, "")
    .split(/[;|\n]|&(?!>)/);
  const slipsThrough = commands.some((command) => /\b(cd|chdir|pushd|popd)\b/.test(command) && command.includes(">"));
  return slipsThrough ? `true; ${line}` : line;
}
