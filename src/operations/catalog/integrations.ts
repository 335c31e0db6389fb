import type { CatalogEntry } from "../operation.ts";

const group = "Other programs";

export const integrationVerbs: CatalogEntry[] = [
  {
    name: "callback",
    summary: "Post a session's result to a URL when its job ends.",
    group,
    load: () => import("../callbacks/callback.ts"),
  },
  {
    name: "post-callbacks",
    summary: "Post the callbacks that are due.",
    group,
    only: "errand",
    onTick: true,
    load: () => import("../callbacks/post-callbacks.ts"),
  },
];
