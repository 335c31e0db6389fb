/**
 * Output before it is fitted to a terminal or a chat. Every string is plain text, escaped by
 * whoever prints it; only `prose` may keep the harmless part of its Markdown.
 */
export type Block =
  | { kind: "line"; text: string; tone?: Tone }
  | { kind: "prose"; text: string }
  | { kind: "code"; text: string; language?: string }
  | { kind: "fields"; rows: [label: string, value: string][] }
  | { kind: "table"; head: string[]; rows: string[][] }
  /** What the reader can do next: buttons in a chat, commands in a terminal. */
  | { kind: "actions"; actions: Action[] };

export type Tone = "heading" | "muted" | "good" | "attention" | "bad";

export type Action =
  | {
      label: string;
      operation: string;
      /** The operation's exact input, pinned to what was shown (a prompt's id, a branch's commit). */
      input: Record<string, unknown>;
      /** What to type after `acc` or `/acc` for the same effect, such as `approve -s fix-auth`. */
      typed: string;
    }
  | { label: string; url: string };

export function line(text: string, tone?: Tone): Block {
  return { kind: "line", text, tone };
}
