const ALIASES: Record<string, string> = {
  esc: "Escape",
  return: "Enter",
  backspace: "BSpace",
  delete: "DC",
  "shift+tab": "BTab",
};

/** tmux's name for a key as people write it. tmux ignores letter case, and types a word that names no key. */
export function tmuxKey(typed: string): string {
  const name = typed.toLowerCase();
  return Object.hasOwn(ALIASES, name)
    ? (ALIASES[name] ?? typed)
    : typed.replace(/^ctrl[+-]/i, "C-").replace(/^alt[+-]/i, "M-");
}
