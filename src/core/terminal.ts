export interface Screen {
  /** The visible rows as plain text, without trailing spaces. */
  lines: string[];
  /** The same rows with their SGR escapes. A style carries over from one row to the next. */
  styled: string[];
  title: string;
  width: number;
  cursor: { x: number; y: number; visible: boolean };
}

/** A pane's keyboard. Copy mode is left before anything is sent. */
export interface Keyboard {
  /** Presses keys by their tmux names: `Enter`, `Down`, `C-s`, `BTab`, `1`. */
  press(...keys: string[]): Promise<void>;
  /** Presses the keys only if one row holds `marker`, taken literally. tmux checks and presses in one step. */
  pressIfShown(marker: string, ...keys: string[]): Promise<boolean>;
  /** One bracketed paste. */
  paste(text: string): Promise<void>;
  /** Pastes only if `marker` is on screen, in one step likewise. */
  pasteIfShown(marker: string, text: string): Promise<boolean>;
}
