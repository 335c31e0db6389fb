import { type Block, line } from "../core/document.ts";
import { type ErrorReport, reportError } from "../core/errors.ts";
import { maskText } from "../core/secrets.ts";

/** What happened, then what to do next. An error may quote its input, so it is masked too. */
export function errorBlocks({ message, hint }: ErrorReport): Block[] {
  return [line(maskText(message), "bad"), ...(hint ? [line(maskText(hint))] : [])];
}

/** The same for a program. */
export function maskedError(thrown: unknown): ErrorReport {
  const { code, message, hint } = reportError(thrown);
  return { code, message: maskText(message), hint: hint && maskText(hint) };
}
