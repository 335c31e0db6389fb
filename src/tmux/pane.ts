import type { Pane } from "../core/session.ts";
import type { Keyboard, Screen } from "../core/terminal.ts";
import { Control, ControlClosed } from "./control.ts";
import { quote } from "./syntax.ts";

export const DEFAULT_SIZE = { width: 160, height: 50 };
/** Below this, the TUIs cut off their dialogs. A smaller terminal sees a part of the pane. */
const MINIMUM_SIZE = { width: 60, height: 20 };
/** Names the session that a pane belongs to: a new server uses the same pane ids again. */
export const OWNER_OPTION = "@paneward";

const FACTS = [
  OWNER_OPTION,
  "pane_dead",
  "pane_dead_status",
  "pane_dead_signal",
  "session_attached_list",
  "pane_width",
  "cursor_x",
  "cursor_y",
  "cursor_flag",
  "pane_title",
]
  .map((name) => `#{${name}}`)
  .join("|");

export interface Snapshot {
  screen: Screen;
  /** A person has a terminal on it. */
  attached: boolean;
  /** How its process ended, if it has. */
  death: { status: number | null; signal: string | null } | null;
}

/** A connection to one pane: its screen and its keyboard. */
export class PaneLink implements Keyboard {
  readonly #pane: Pane;
  readonly #owner: string;
  #onChange: () => void;
  #control: Control | null = null;
  #attached = false;

  constructor(pane: Pane, owner: string, onChange: () => void = () => {}) {
    this.#pane = pane;
    this.#owner = owner;
    this.#onChange = onChange;
  }

  /** Null when the pane or its server is gone. */
  async capture(): Promise<Snapshot | null> {
    const snapshot = await this.#capture();
    if (snapshot?.death?.status !== null || snapshot.death.signal !== null) return snapshot;
    // tmux 3.3 can miss the signal that tells how the process ended. The end of any other child makes up for it.
    await this.#run("run-shell true").catch(() => {});
    return this.#capture();
  }

  async #capture(): Promise<Snapshot | null> {
    const { id } = this.#pane;
    const wasConnected = this.#control?.closed === false;
    let blocks: string[][];
    try {
      blocks = await this.#run(`display -p -t ${id} '${FACTS}' ; capture-pane -p -t ${id} ; capture-pane -ep -t ${id}`);
    } catch (error) {
      // `attach -d` throws out every other client, ours too, and leaves the pane alive.
      if (error instanceof ControlClosed) return wasConnected ? this.#capture() : null;
      if (/can't find|no current/.test(String(error))) return null;
      throw error;
    }
    const [[facts = ""] = [], lines = [], styled = []] = blocks;
    const [owner, dead, status, signal, clients, width, x, y, visible, ...title] = facts.split("|");
    if (owner !== this.#owner) return null;
    return {
      screen: {
        lines,
        styled,
        title: title.join("|"),
        width: Number(width),
        cursor: { x: Number(x), y: Number(y), visible: visible === "1" },
      },
      // tmux names a client after its terminal. Ours has none.
      attached: clients?.includes("/dev/") ?? false,
      death: dead === "1" ? { status: status ? Number(status) : null, signal: signal || null } : null,
    };
  }

  /** Keeps the pane large enough to read, and gives it back its size when the last person leaves. */
  async keepReadable({ screen, attached }: Snapshot): Promise<void> {
    const left = this.#attached && !attached;
    this.#attached = attached;
    const size = { width: screen.width, height: screen.lines.length };
    if (!left && size.width >= MINIMUM_SIZE.width && size.height >= MINIMUM_SIZE.height) return;
    const width = left ? DEFAULT_SIZE.width : Math.max(size.width, MINIMUM_SIZE.width);
    const height = left ? DEFAULT_SIZE.height : Math.max(size.height, MINIMUM_SIZE.height);
    await this.#run(`resize-window -t ${this.#pane.id} -x ${width} -y ${height}`);
  }

  /** The last lines that hold anything, scrollback included: a dying program's words may have scrolled away. */
  async lastLines(count: number): Promise<string> {
    const [lines = []] = await this.#run(`capture-pane -p -J -S -200 -t ${this.#pane.id}`);
    return lines
      .map((line) => line.replace(/Pane is dead \(.*/, "").trimEnd())
      .filter(Boolean)
      .slice(-count)
      .join("\n");
  }

  async press(...keys: string[]): Promise<void> {
    await this.#type(this.#sendKeys(keys));
  }

  pressIfShown(marker: string, ...keys: string[]): Promise<boolean> {
    return this.#typeIfShown(marker, this.#sendKeys(keys));
  }

  async paste(text: string): Promise<void> {
    await this.#withBuffer(text, (paste) => this.#type(paste));
  }

  pasteIfShown(marker: string, text: string): Promise<boolean> {
    return this.#withBuffer(text, (paste) => this.#typeIfShown(marker, paste));
  }

  /** Ends the pane's tmux session, with any window that a person added to it. */
  async kill(): Promise<void> {
    if (await this.capture()) await this.#run(`kill-session -t ${this.#pane.id}`).catch(() => {});
  }

  close(): void {
    this.#onChange = () => {};
    this.#control?.close();
  }

  #sendKeys(keys: string[]): string {
    return `send-keys -t ${this.#pane.id} -- ${keys.map(quote).join(" ")}`;
  }

  /** The text stays out of the guards' braces, whose content tmux 3.2 prints and parses again, not always alike. */
  async #withBuffer<T>(text: string, type: (paste: string) => Promise<T>): Promise<T> {
    const buffer = `-b paneward${this.#pane.id}`;
    const [, typed] = await Promise.all([
      this.#run(`set-buffer ${buffer} -- ${quote(text)}`),
      type(`paste-buffer -p -r ${buffer} -t ${this.#pane.id}`),
      this.#run(`delete-buffer ${buffer}`),
    ]);
    return typed;
  }

  async #typeIfShown(marker: string, commands: string): Promise<boolean> {
    const { id } = this.#pane;
    // The pattern is a glob, and goes through an option so that no character of it is read as format syntax.
    const pattern = `set -p -t ${id} @marker ${quote(marker.replace(/[\\*?[]/g, "\\$&"))}`;
    const blocks = await this.#type(`${pattern} ; if -F -t ${id} '#{C:#{@marker}}' { ${commands} ; display -p typed }`);
    return blocks.some(([line]) => line === "typed");
  }

  /** Copy mode would swallow keys and strip a paste of its brackets. tmux 3.3 can crash on a paste into a dead pane. */
  #type(commands: string): Promise<string[][]> {
    const { id } = this.#pane;
    return this.#run(`copy-mode -q -t ${id} ; if -F -t ${id} '#{pane_dead}' '' { ${commands} }`);
  }

  #run(commands: string): Promise<string[][]> {
    if (!this.#control || this.#control.closed) {
      this.#control = new Control(this.#pane.socket, this.#pane.id, () => this.#onChange());
      // Control mode does not tell of a death. tmux checks a subscription each second, but skips a dead pane's own.
      this.#control.run("refresh-client -B 'dead::#{W:#{P:#{pane_dead}}}'").catch(() => {});
    }
    return this.#control.run(commands);
  }
}
