/**
 * Keys that are bound for one run, beside Enter and Esc: `codex` is the name in its settings, `tmux` the name to press.
 * Enter would grant an approval that opened a moment before it. No dialog takes this key instead, except for the
 * note field of a question, which only a key or a paste of one's own can open.
 */
export const SUBMIT = { codex: "ctrl-f12", tmux: "C-F12" };

/** Esc means something else to a popup, to Vim mode and to an idle session. */
export const INTERRUPT = { codex: "ctrl-f11", tmux: "C-F11" };
