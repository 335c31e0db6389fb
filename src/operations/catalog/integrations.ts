import type { CatalogEntry } from "../operation.ts";

export const integrationVerbs: CatalogEntry[] = [];
