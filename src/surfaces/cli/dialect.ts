import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { CATALOG } from "../../operations/catalog/index.ts";
import type { CatalogEntry, Operation } from "../../operations/operation.ts";
import type { Dialect } from "../command-line/parse.ts";

const group = "Other programs";

/** Verbs that are surfaces themselves, and so stand above the catalog. One that serves prints no result. */
export const SURFACE_VERBS: CatalogEntry[] = [
  {
    name: "serve",
    summary: "Serve every command, events and callbacks over HTTP.",
    group,
    load: () => import("../http/serve.ts"),
  },
  { name: "mcp", summary: "Serve every command as MCP tools on stdio.", group, load: () => import("../mcp/mcp.ts") },
  {
    name: "acp",
    summary: "Serve sessions to an editor or acpx as an ACP agent on stdio.",
    group,
    load: () => import("../acp/acp.ts"),
  },
  {
    name: "exec",
    summary: "Run a JavaScript or TypeScript script over the commands.",
    group,
    load: () => import("../script/exec.ts"),
  },
];

/** The positional fields that can be long enough to want a file. */
const LONG_TEXTS = ["task", "text", "goal", "message"];

export const SHELL: Dialect = {
  program: "acc",
  verbs: [...CATALOG.filter((entry) => entry.only !== "errand"), ...SURFACE_VERBS],
  ownFields: ({ name }: CatalogEntry, { positional = "" }: Operation) => ({
    ...(LONG_TEXTS.includes(positional) && {
      file: optional(`Read the ${positional} from this file, or from standard input if it is -.`, z.string()),
    }),
    ...(name === "launch" && {
      detach: optional("Return once the task is delivered, even on a terminal.", z.boolean()),
    }),
    ...(name === "events" && { follow: optional("Go on printing events until the session ends.", z.boolean()) }),
  }),
};
