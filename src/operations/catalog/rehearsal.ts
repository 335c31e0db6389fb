import type { CatalogEntry } from "../operation.ts";

export const rehearsalVerbs: CatalogEntry[] = [];
