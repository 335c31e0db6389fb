/** A run of lines: either text, or the inside of one fenced block. */
export interface Stretch {
  lines: string[];
  /** The block's info string; absent for text. */
  language?: string;
}

/** Code in a fence that is longer than any run of backticks inside it. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${/^[\w+#-]{1,20}$/.test(language) ? language : ""}\n${text}\n${fence}`;
}

/** Divides Markdown at its fences. A block that is never closed runs to the end. */
export function stretchesOf(markdown: string): Stretch[] {
  let current: Stretch = { lines: [] };
  const stretches = [current];
  let open: { fence: string; indent: number } | undefined;
  for (const row of markdown.split("\n")) {
    const [marker = "", indent = "", fence = ""] = /^( *)(`{3,}|~{3,})/.exec(row) ?? [];
    const info = row.slice(marker.length).trim();
    if (open ? fence.startsWith(open.fence) && !info : fence && !info.includes("`")) {
      current = open ? { lines: [] } : { lines: [], language: info };
      stretches.push(current);
      open = open ? undefined : { fence, indent: indent.length };
    } else {
      current.lines.push(row.slice(Math.min(open?.indent ?? 0, row.search(/[^ ]|$/))));
    }
  }
  return stretches.filter(({ lines }) => lines.length > 0);
}
