import type { ToolCall } from "../../../core/tool-call.ts";

/** Turns a patch in `apply_patch`'s own format into one call for each file. */
export function readPatch(patch: string): ToolCall[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).flatMap((section): ToolCall[] => {
    const [heading = "", ...rest] = section.split(/\r?\n/);
    const [, action, path] = /^(Add|Update|Delete) File: (.+)/.exec(heading) ?? [];
    if (!path) return [];
    if (action === "Delete") return [deletion(path)];

    const end = rest.findIndex((line) => line.startsWith("*** End Patch"));
    const lines = rest.slice(0, end === -1 ? -1 : end);
    if (action === "Add") return [{ kind: "write", path, content: side(lines, "-") }];

    const hunks: string[][] = [[]];
    for (const line of lines) {
      if (line.startsWith("@@")) hunks.push([]);
      else if (!line.startsWith("*** ")) hunks.at(-1)?.push(line);
    }
    const changes = hunks.flatMap((hunk) =>
      hunk.length > 0 ? { before: side(hunk, "+"), after: side(hunk, "-") } : [],
    );
    const destination = /^\*\*\* Move to: (.+)/.exec(lines[0] ?? "")?.[1];
    return [{ kind: "edit", path, changes }, ...(destination ? [move(path, destination)] : [])];
  });
}

export function deletion(path: string): ToolCall {
  return { kind: "other", name: "Delete", input: path };
}

export function move(path: string, destination: string): ToolCall {
  return { kind: "other", name: "Move", input: `${path} → ${destination}` };
}

function side(lines: string[], leftOut: "+" | "-"): string {
  return lines.flatMap((line) => (line.startsWith(leftOut) ? [] : `${line.slice(1)}\n`)).join("");
}
