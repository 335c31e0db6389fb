import type { Duty } from "../duty.ts";

/** Has each new model looked up in the price table, which is too large for a watcher to load. */
export const lookUpPrices: Duty = ({ store, session, errand }) => {
  if (store.usage.modelsNotLookedUp(session.id).length > 0) errand("price-models");
  return undefined;
};
