export const DEFAULT_PROMISE = "DONE";

/** Whether `promise` stands alone on a line of `message`. A mention, a quotation or a line of code does not count. */
export function keepsPromise(message: string, promise: string): boolean {
  const forms = [promise, `<promise>${promise}</promise>`];
  let fence: string | undefined;
  for (const line of message.split(/\r?\n/).map((raw) => raw.trim())) {
    const marks = /^(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (fence) {
      if (marks === line && marks.startsWith(fence)) fence = undefined;
    } else if (marks) fence = marks;
    else if (forms.includes(line) || forms.includes(undecorated(line))) return true;
  }
  return false;
}

/** Models put a marker in bold or backticks, and pad their tags. */
function undecorated(line: string): string {
  const bare = /^(\*\*|__|`)(.+)\1$/.exec(line)?.[2] ?? line;
  const tagged = /^<promise>(.*)<\/promise>$/.exec(bare)?.[1];
  return tagged?.trim() ?? bare;
}
