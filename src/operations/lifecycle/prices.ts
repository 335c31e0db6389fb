import * as z from "zod/mini";
import type { Settings } from "../../core/settings/index.ts";
import type { Price } from "../../core/usage.ts";
import type { Store } from "../../store/store.ts";
import { defineOperation } from "../operation.ts";

/** Few enough tokens to stay in the lowest tier of any price list. */
const SAMPLE = 1000;

export default defineOperation({
  input: z.strictObject({ session: z.string() }),
  output: z.object({}),
  examples: [],
  async run({ session }, { store }) {
    await priceModels(store, store.usage.modelsNotLookedUp(session));
    store.ring(session);
    return {};
  },
  present: () => [],
});

/** Stores the prices in the settings, where watchers and totals find them, and forgets those that were taken out. */
export function adoptPrices(store: Store, { modelPrices }: Settings): void {
  const prices = store.records<Partial<Price> & { configured?: true }>("price");
  store.transaction(() => {
    for (const [model, { configured }] of prices.entries()) if (configured && !modelPrices[model]) prices.delete(model);
    for (const [model, { input, output, cacheRead = input, cacheWrite = input }] of Object.entries(modelPrices)) {
      prices.set(model, {
        ...prices.get(model),
        perMillion: { input, output, cacheRead, cacheWrite },
        configured: true,
      });
    }
  });
}

/** Looks models up in the bundled price table. One that is not there is stored as such, and stays unpriced. */
export async function priceModels(store: Store, models: string[]): Promise<void> {
  if (models.length === 0) return;
  const { calcPrice } = await import("@pydantic/genai-prices");
  for (const model of models) {
    const name = model.slice(model.lastIndexOf("/") + 1);
    const perMillion = (usage: Parameters<typeof calcPrice>[0]): number =>
      ((calcPrice(usage, name)?.total_price ?? 0) * 1e6) / SAMPLE;
    const listed = calcPrice({ input_tokens: SAMPLE }, name);
    const price: Partial<Price> = listed?.total_price
      ? {
          contextWindow: listed.model.context_window,
          // The table counts cached tokens among the input.
          perMillion: {
            input: perMillion({ input_tokens: SAMPLE }),
            output: perMillion({ output_tokens: SAMPLE }),
            cacheRead: perMillion({ input_tokens: SAMPLE, cache_read_tokens: SAMPLE }),
            cacheWrite: perMillion({ input_tokens: SAMPLE, cache_write_tokens: SAMPLE }),
          },
        }
      : {};
    store.records("price").set(model, price);
  }
}
