import type { Duty } from "../duty.ts";

/** By session, when all its models were last known. Without it, each round would read every response so far. */
const knownAt = new Map<string, number>();

/** Has each new model looked up in the price table, which is too large for a watcher to load. */
export const lookUpPrices: Duty = ({ store, session: { id }, now, errand }) => {
  if (store.usage.modelsNotLookedUp(id, knownAt.get(id)).length > 0) errand("price-models");
  else knownAt.set(id, now);
  return undefined;
};
