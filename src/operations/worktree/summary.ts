import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { counted, oneLine } from "../../core/text.ts";
import type { Changes } from "../../worktree/changes.ts";
import type { Kept } from "../../worktree/removal.ts";
import { named, short } from "../../worktree/wording.ts";

const SHOWN_COMMITS = 10;
const SHOWN_FILES = 20;

export const changesSchema = z.object({
  id: z.string(),
  commits: z.array(z.object({ id: z.string(), subject: z.string() })),
  files: z.array(z.object({ path: z.string(), added: z.nullable(z.number()), removed: z.nullable(z.number()) })),
  uncommitted: z.array(z.string()),
  leftOut: z.array(z.string()),
});
export type Summary = z.output<typeof changesSchema>;

export const keptSchema = z.object({
  ref: z.optional(z.string()),
  folder: z.optional(z.string()),
  files: z.array(z.string()),
});

export function summaryOf({ id, commits, files, uncommitted, leftOut }: Changes): Summary {
  return { id, commits, files, uncommitted, leftOut };
}

/** Such as `3 files, +40 -2`. */
export function totalsOf({ files }: Summary): string {
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + (file[key] ?? 0), 0);
  return `${counted(files.length, "file")}, +${sum("added")} -${sum("removed")}`;
}

/** The commits, then the diffstat, each cut to what fits a phone. */
export function statText({ commits, files, uncommitted, leftOut }: Summary, maxFiles = SHOWN_FILES): string {
  const more = (total: number, shown: number, noun: string): string[] =>
    total > shown ? [`… ${counted(total - shown, `more ${noun}`)}`] : [];
  const loose = new Set(uncommitted);
  const rows = files.slice(0, maxFiles).map(({ path, added, removed }) => ({
    size: added === null ? "binary" : `+${added} -${removed}`,
    name: `${oneLine(path, 300)}${loose.has(path) ? " (uncommitted)" : ""}`,
  }));
  const width = rows.reduce((widest, { size }) => Math.max(widest, size.length), 0);
  return [
    ...commits.slice(0, SHOWN_COMMITS).map(({ id, subject }) => `${short(id)} ${oneLine(subject, 100)}`),
    ...more(commits.length, SHOWN_COMMITS, "commit"),
    ...(commits.length > 0 ? [""] : []),
    ...rows.map(({ size, name }) => `${size.padEnd(width)}  ${name}`),
    ...more(files.length, maxFiles, "file"),
    ...(leftOut.length > 0 ? ["", `Left out of any commit: ${named(leftOut)}`] : []),
  ]
    .join("\n")
    .trim();
}

export function keptBlocks(kept: Kept | null): Block[] {
  return kept?.folder ? [line(`Kept what git does not hold (${named(kept.files)}) in ${kept.folder}`, "muted")] : [];
}
