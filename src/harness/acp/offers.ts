import type { NewSessionResponse, SessionConfigOption } from "@agentclientprotocol/sdk";

/** `models` is from before the protocol had config options. */
export type Opened = Pick<NewSessionResponse, "modes" | "configOptions"> & {
  models?: { currentModelId: string; availableModels: { modelId: string }[] } | null;
};

export type Category = "mode" | "model" | "thought_level";

/** Something that an agent lets its client choose. */
export interface Offer {
  current: string;
  values: string[];
  /** The method that sets it, and its parameters but for the session. */
  request(value: string): [method: string, params: object];
}

export function offerOf({ configOptions, modes, models }: Opened, category: Category): Offer | undefined {
  const option = configOptions?.find((each) => each.category === category);
  if (option?.type === "select") return configOffer(option);
  if (category === "mode" && modes) {
    const values = modes.availableModes.map(({ id }) => id);
    return { current: modes.currentModeId, values, request: (modeId) => ["session/set_mode", { modeId }] };
  }
  if (category === "model" && models) {
    const values = models.availableModels.map(({ modelId }) => modelId);
    return { current: models.currentModelId, values, request: (modelId) => ["session/set_model", { modelId }] };
  }
  return undefined;
}

/** Qwen Code adds the kind of login to a model's name, as in `gpt-5(openai)`. */
export function modelName(value: string): string {
  return value.replace(/\([\w-]+\)$/, "");
}

/** The value that a name stands for, in any letter case and with or without its provider. */
export function valueNamed({ current, values }: Offer, name: string): string | undefined {
  const forms = [(value: string) => value, modelName, (value: string) => value.slice(value.indexOf("/") + 1)];
  const matching = forms.flatMap((form) =>
    [current, ...values].filter((value) => form(value).toLowerCase() === name.toLowerCase()),
  );
  return matching[0];
}

function configOffer({ id, currentValue, options }: SessionConfigOption & { type: "select" }): Offer {
  return {
    current: currentValue,
    values: options.flatMap((each) => ("group" in each ? each.options : [each])).map(({ value }) => value),
    request: (value) => ["session/set_config_option", { configId: id, value }],
  };
}
