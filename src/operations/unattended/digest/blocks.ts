import { type Block, line, type Tone } from "../../../core/document.ts";
import { counted, formatTime, oneLine } from "../../../core/text.ts";
import type { Verdict } from "../../../digest/verdict.ts";
import { formatCost } from "../../sessions/usage.ts";
import type { SessionDigest } from "./gather.ts";

const SESSIONS_SHOWN = 20;

const TONES: Record<Verdict, Tone> = {
  awaiting: "attention",
  dead: "bad",
  working: "heading",
  quiet: "heading",
  done: "good",
};

/** With `shown`, each list is cut to that many entries. */
export function digestBlocks(digest: SessionDigest, shown = 20): Block[] {
  const { name, verdict, reason, next, tasks, lastWords } = digest;
  const some = (items: string[], total = items.length): string => {
    const listed = items.slice(0, shown).map((item) => oneLine(item, 120));
    return [...listed, ...(total > listed.length ? [`and ${total - listed.length} more`] : [])].join(", ");
  };
  const latest = (label: string, items: string[]): [string, string][] =>
    items.slice(-shown).map((item) => [label, item]);
  const failures = digest.failedCommands.map(({ command, lastLine }) =>
    lastLine ? `${command} → ${lastLine}` : command,
  );
  const older = digest.leftOut + Math.max(0, failures.length - shown) + Math.max(0, digest.decisions.length - shown);
  const rows: [string, string][] = [
    ["Tasks done", some(tasks.done)],
    ["Tasks left", some(tasks.left)],
    ["Files", some(digest.files, digest.fileCount)],
    ...latest("Failed", failures),
    ...latest("Decided", digest.decisions),
    ["Earlier", older > 0 ? `${older} more failed or decided; see: acc events -s ${name}` : ""],
    ["Cost", digest.cost.responses > 0 ? formatCost(digest.cost) : ""],
    ["Last words", oneLine(lastWords ?? "", 30 * shown)],
  ];
  return [
    line(`${name}: ${verdict}${reason ? `. ${reason}` : ""}`, TONES[verdict]),
    digest.hasNews ? { kind: "fields", rows: rows.filter(([, value]) => value) } : line("Nothing new.", "muted"),
    ...(next ? [line(`Needs you: acc ${next}`, "attention")] : []),
  ];
}

export function overviewBlocks(digests: SessionDigest[], since: number): Block[] {
  if (digests.length === 0) return [line(`Nothing has happened since ${formatTime(since)}, and nothing needs you.`)];
  const needy = digests.filter(({ next }) => next).map(({ name }) => name);
  const rest = digests.length - SESSIONS_SHOWN;
  const needs = needy.length > 0 ? `Needing you: ${oneLine(needy.join(", "), 600)}.` : "Nothing needs you.";
  return [
    line(`${counted(digests.length, "session")} since ${formatTime(since)}. ${needs}`, "heading"),
    ...digests.slice(0, SESSIONS_SHOWN).flatMap((digest) => [line(""), ...digestBlocks(digest, 5)]),
    ...(rest > 0 ? [line(""), line(`… and ${counted(rest, "more session")}. --json has them all.`, "muted")] : []),
  ];
}
