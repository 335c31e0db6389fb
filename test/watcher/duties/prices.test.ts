import { expect, test } from "vitest";
import { lookUpPrices } from "../../../src/watcher/duties/prices.ts";
import { scratchStore, storeSession } from "../../store/samples.ts";

test("each new model is looked up until it is known, and older responses are not read again", () => {
  const store = scratchStore();
  const session = storeSession(store);
  const prices = store.records("price");
  const tokens = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
  const respond = (model) => store.usage.record(session.id, { responseId: model, model, tokens });
  const looksUp = (now = Date.now()) => {
    const errands = [];
    lookUpPrices({ store, session, now, errand: (name) => errands.push(name) });
    return errands.includes("price-models");
  };

  for (const model of ["first", "second"]) {
    respond(model);
    expect([looksUp(), looksUp()]).toEqual([true, true]);
    prices.set(model, {});
    expect(looksUp()).toBe(false);
  }
  looksUp(Date.now() + 1);
  prices.delete("first");
  expect(looksUp()).toBe(false);
  expect(store.usage.modelsNotLookedUp(session.id)).toEqual(["first"]);
});
