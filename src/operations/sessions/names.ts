import { PanewardError } from "../../core/errors.ts";
import { maskText } from "../../core/secrets.ts";
import type { Store } from "../../store/store.ts";

/** Fit for tmux, a branch and a folder, and for typing on a phone. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,59}$/u;
const MAX_DERIVED_LENGTH = 24;
const FILLER = /^(a|an|the|to|of|in|on|for|and|please|can|could|you|i|we|this|that|it|is)$/;

export function checkedName(typed: string): string {
  const name = typed.trim().normalize("NFC").replace(/[–—]/g, "-");
  if (NAME.test(name)) return name;
  throw new PanewardError(
    "usage",
    `"${typed.slice(0, 80)}" cannot name a session: use up to 60 letters, digits, dashes and underscores.`,
    `Try: --name ${nameFor(typed)}`,
  );
}

/** The first few words of a task that mean something. */
export function nameFor(task: string): string {
  const text = maskText(task.slice(0, 500)).normalize("NFC").toLowerCase().replace(/['’]/g, "");
  const words = (text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []).filter((word) => !FILLER.test(word));
  const candidates = [3, 2, 1].map((count) => words.slice(0, count).join("-"));
  const name = candidates.find(({ length }) => length <= MAX_DERIVED_LENGTH) ?? words[0] ?? "";
  return [...name].slice(0, MAX_DERIVED_LENGTH).join("") || "job";
}

/** What a person types to mean a session: its name, unless a later session has taken that. */
export function referenceTo(store: Store, { id, name }: { id: string; name: string }): string {
  return store.sessions.named(name)?.id === id ? name : id;
}

export function isTaken(store: Store, name: string): boolean {
  return (store.sessions.named(name)?.state ?? "ended") !== "ended";
}

/** `name`, else `name-2` and so on. */
export function freeName(store: Store, name: string): string {
  let candidate = name;
  for (let number = 2; isTaken(store, candidate); number++) candidate = `${name}-${number}`;
  return candidate;
}
