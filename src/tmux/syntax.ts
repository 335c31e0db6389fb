/** One argument in tmux's command language, whatever it holds. */
export function quote(text: string): string {
  return `"${text.replace(/["\\$~]|[^ -~\u0080-\uffff]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;
}

/** For an argument in which tmux would expand `#{…}` and run `#(…)`. */
export function withoutFormats(text: string): string {
  return text.replaceAll("#", "##");
}
