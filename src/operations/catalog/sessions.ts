import type { CatalogEntry } from "../operation.ts";

export const sessionVerbs: CatalogEntry[] = [];
