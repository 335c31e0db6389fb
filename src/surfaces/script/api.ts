import { PanewardError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { invoke } from "../../operations/invoke.ts";
import type { CatalogEntry, Context } from "../../operations/operation.ts";
import { callContext } from "../call-context.ts";
import { type Contract, PUBLIC_VERBS, publicContracts } from "../contracts.ts";
import type { Bridge } from "./sandbox.ts";

const MAX_SEARCH_RESULTS = 8;

/** The functions of a script. Each operation takes the same path as a call from any other surface. */
export function scriptApi(context: Context, signal: AbortSignal): Pick<Bridge, "names" | "call"> {
  const functions = new Map<string, (input: unknown) => Promise<unknown>>([
    ...PUBLIC_VERBS.map(
      (entry) =>
        [functionName(entry), (input: unknown) => invoke(entry.name, input, callContext(context, { signal }))] as const,
    ),
    ["search", (query) => search(String(query ?? ""))],
    ["describe", (name) => describe(String(name))],
  ]);
  return { names: [...functions.keys()], call: async (name, input) => functions.get(name)?.(input) };
}

/** One line a function: enough to choose one, and to call most. */
export async function compactIndex(): Promise<string> {
  return (await publicContracts())
    .map((contract) => `${signatureOf(contract)} // ${contract.entry.summary}`)
    .join("\n");
}

/** `goal start` is `goalStart`. */
function functionName({ name }: CatalogEntry): string {
  return name.replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase());
}

function signatureOf({ entry, input }: Contract): string {
  const fields = Object.keys(input.properties ?? {}).map((field) =>
    input.required?.includes(field) ? field : `${field}?`,
  );
  return `acc.${functionName(entry)}({${fields.join(", ")}})`;
}

async function search(query: string): Promise<{ name: string; summary: string; signature: string }[]> {
  const patterns = (query.match(/\w{3,}/g) ?? []).slice(0, 20).map((word) => new RegExp(`\\b${word}`, "i"));
  const scoreOf = ({ entry, input }: Contract): number => {
    const hits = (text: string): number => patterns.filter((pattern) => pattern.test(text)).length;
    return 8 * hits(entry.name) + 4 * hits(entry.summary) + hits(JSON.stringify(input));
  };
  const ranked = (await publicContracts()).map((contract) => ({ contract, score: scoreOf(contract) }));
  const found = ranked.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return (patterns.length > 0 ? found.slice(0, MAX_SEARCH_RESULTS) : ranked).map(({ contract }) => ({
    name: functionName(contract.entry),
    summary: contract.entry.summary,
    signature: signatureOf(contract),
  }));
}

async function describe(wanted: string): Promise<object> {
  const name = wanted.replace(/^acc\./, "");
  const found = (await publicContracts()).find(({ entry }) => [entry.name, functionName(entry)].includes(name));
  if (!found) {
    const hint = didYouMean(name, PUBLIC_VERBS.map(functionName)) ?? "acc.search() lists them.";
    throw new PanewardError("not_found", `There is no function "${name}".`, hint);
  }
  return { name: functionName(found.entry), summary: found.entry.summary, input: found.input, output: found.output };
}
