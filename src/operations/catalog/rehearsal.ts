import type { CatalogEntry } from "../operation.ts";

export const rehearsalVerbs: CatalogEntry[] = [
  {
    name: "rehearse",
    group: "Set-up",
    summary: "Take an installed harness through a whole job against a scripted model, at no cost.",
    only: "shell",
    // The rehearsal drives the other operations, so this is the one import that points up.
    load: () => import("../../rehearsal/rehearse.ts"),
  },
];
