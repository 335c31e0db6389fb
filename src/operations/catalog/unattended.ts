import type { CatalogEntry } from "../operation.ts";

export const unattendedVerbs: CatalogEntry[] = [];
