import { inert } from "../core/typed-text.ts";

/** Text that reads as it is stored: no control character, and no override of its direction. */
export function visible(text: string): string {
  // Most text is plain, and the patterns for the rest are slow to compile.
  if (/^[ -~]*$/.test(text)) return text;
  return inert(text).replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}
