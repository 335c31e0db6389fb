import stripAnsi from "strip-ansi";
import { maskText } from "../core/secrets.ts";
import { inert } from "../core/typed-text.ts";

/** The first error and the summary are what a reader needs, so both ends are kept. */
const HEAD_CHARS = 2000;
const TAIL_CHARS = 6000;

/** The two ends of a stream, in constant memory. */
export class Excerpt {
  #head = "";
  #tail = "";
  #length = 0;

  add(chunk: string): void {
    this.#head += chunk.slice(0, HEAD_CHARS - this.#head.length);
    this.#tail = (this.#tail + chunk).slice(-(HEAD_CHARS + TAIL_CHARS));
    this.#length += chunk.length;
  }

  lastLine(): string | undefined {
    return readable(this.#tail.slice(0, this.#tail.lastIndexOf("\n")))
      .split("\n")
      .at(-1);
  }

  text(): string {
    if (this.#length === this.#tail.length) return readable(this.#tail);
    // The lines that were cut are dropped whole: half a secret or escape sequence would not be recognised.
    const head = this.#head.slice(0, Math.max(0, this.#head.lastIndexOf("\n")));
    const tail = this.#tail.slice(-TAIL_CHARS).replace(/^[^\n]*\n(?=.)|^\S{0,200}/s, "");
    return readable(`${head}\n… ${this.#length - head.length - tail.length} characters left out …\n${tail}`);
  }
}

/** As a terminal would leave it: a carriage return redraws its line. */
function readable(raw: string): string {
  const lines = stripAnsi(raw)
    .split("\n")
    .map((line) => line.trimEnd().split("\r").at(-1));
  return maskText(inert(lines.join("\n"))).trim();
}
