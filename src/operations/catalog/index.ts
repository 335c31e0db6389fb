import type { CatalogEntry } from "../operation.ts";
import { integrationVerbs } from "./integrations.ts";
import { rehearsalVerbs } from "./rehearsal.ts";
import { sessionVerbs } from "./sessions.ts";
import { unattendedVerbs } from "./unattended.ts";
import { worktreeVerbs } from "./worktree.ts";

/** Every verb, in the order that help shows them. */
export const CATALOG: CatalogEntry[] = [
  ...sessionVerbs,
  ...worktreeVerbs,
  ...unattendedVerbs,
  ...integrationVerbs,
  ...rehearsalVerbs,
];

export function findVerb(name: string): CatalogEntry | undefined {
  const wanted = name.toLowerCase();
  return CATALOG.find((entry) => entry.name === wanted || entry.aliases?.includes(wanted));
}
