import type { Tokens } from "../../../core/usage.ts";
import type { Agent } from "../agents.ts";

/** From a part of the protocol that is not stable yet. */
export type TurnUsage = Partial<
  Record<`${"input" | "output" | "thought" | "cachedRead" | "cachedWrite"}Tokens`, number>
>;

/** Gives a function that tells each turn's own tokens. */
export function turnMeter({ turnUsage }: Agent): (usage: TurnUsage | null | undefined) => Tokens | undefined {
  let before: TurnUsage = {};
  return (usage) => {
    if (!usage || !turnUsage) return undefined;
    // A running total that has fallen has begun again, with a new conversation.
    const base = turnUsage === "run" && (usage.inputTokens ?? 0) >= (before.inputTokens ?? 0) ? before : {};
    before = usage;
    const own = (kind: keyof TurnUsage): number => (usage[kind] ?? 0) - (base[kind] ?? 0);
    const cached = { cacheRead: own("cachedReadTokens"), cacheWrite: own("cachedWriteTokens") };
    // Copilot, which keeps the running total, counts cached tokens as input too, and reasoning as output.
    return turnUsage === "run"
      ? { input: own("inputTokens") - cached.cacheRead - cached.cacheWrite, output: own("outputTokens"), ...cached }
      : { input: own("inputTokens"), output: own("outputTokens") + own("thoughtTokens"), ...cached };
  };
}
