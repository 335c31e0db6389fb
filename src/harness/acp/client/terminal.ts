import { clearScreenDown, createInterface, type Interface, type Key, moveCursor } from "node:readline";
import { styleText } from "node:util";
import type { Standing } from "../link.ts";
import { painted, promptText } from "./display.ts";

/** A key that comes sooner than this after a prompt was not meant for it. */
const READING_MS = 500;
const BRACKETED_PASTE = "\x1b[?2004h";
const HINTS = {
  starting: "Starting…",
  failed: "",
  working: "Working. Esc interrupts.",
  idle: "Type a message. /new starts afresh, /exit leaves.",
  permission: "Enter allows once; or type a number. Esc rejects.",
  plan: "Type a number, or what to change. Esc rejects.",
  question: 'Answer like this: 2, "1 3", "own text", skip. Esc declines.',
  dialog: "",
};

export interface Listener {
  /** `key` is that of the prompt that was up, and could have been read, when the typing began. */
  line(text: string, key: string | undefined): void;
  escape(): void;
  end(): void;
}

/** The conversation scrolls by above an input line, whose draft nothing disturbs. */
export class Terminal {
  readonly #input: Interface;
  #standing: Standing = { state: "starting" };
  #shownAt = 0;
  #halfLine = "";
  #draft: { key: string | undefined; pasted: string[] } | undefined;
  #pasting = false;

  constructor(listener: Listener) {
    const { stdin, stdout } = process;
    this.#input = createInterface({ input: stdin, output: stdout, terminal: true, escapeCodeTimeout: 50 });
    stdin.prependListener("keypress", (_, { name }: Key) => {
      if (name?.startsWith("paste-")) this.#pasting = name === "paste-start";
      if (name === "escape") listener.escape();
      if (this.#input.line === "" && !this.#draft?.pasted.length)
        this.#draft = { key: this.#readableKey(), pasted: [] };
    });
    this.#input.on("line", (line) => {
      const { key, pasted = [] } = this.#draft ?? {};
      pasted.push(line);
      // A line end inside a paste sends nothing.
      if (this.#pasting) return;
      this.#draft = undefined;
      listener.line(pasted.join("\n").trim(), key);
      this.print("");
    });
    this.#input.on("SIGINT", listener.escape).on("close", listener.end);
    stdout.write(BRACKETED_PASTE);
  }

  /** Takes text from `display.ts`. */
  print(text: string): void {
    const input = this.#input;
    const { stdout } = process;
    const standing = this.#standing;
    // Readline redraws from as many rows up as it last drew, so it first shrinks to its draft alone.
    input.setPrompt("");
    input.prompt(true);
    const { rows, cols } = input.getCursorPos();
    moveCursor(stdout, -cols, -rows);
    clearScreenDown(stdout);
    stdout.write(text + "\n".repeat(rows));
    const hint = HINTS[standing.state === "waiting" ? standing.prompt.kind : standing.state];
    input.setPrompt(hint && `${styleText("dim", hint)}\n> `);
    input.prompt(true);
  }

  /** Scrolls the screen's text away. */
  clear(): void {
    this.print("\n".repeat(process.stdout.rows));
  }

  /** Shows the agent's words line by line. */
  stream(text: string): void {
    const end = text.lastIndexOf("\n");
    if (end >= 0) this.print(painted(this.#halfLine + text.slice(0, end), "  "));
    this.#halfLine = (end >= 0 ? "" : this.#halfLine) + text.slice(end + 1);
  }

  stand(standing: Standing): void {
    this.#standing = standing;
    this.#shownAt = Date.now();
    this.print(standing.state === "waiting" ? promptText(standing.prompt) : "");
  }

  #readableKey(): string | undefined {
    const standing = this.#standing;
    return standing.state === "waiting" && Date.now() - this.#shownAt >= READING_MS ? standing.key : undefined;
  }
}
