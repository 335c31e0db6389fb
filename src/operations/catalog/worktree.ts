import type { CatalogEntry } from "../operation.ts";

export const worktreeVerbs: CatalogEntry[] = [];
