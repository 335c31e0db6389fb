import { type ContextOptions, openContext } from "../operations/context.ts";
import type { Caller, Context } from "../operations/operation.ts";

/** The context for one call to a surface that lives on: its open store, with the settings as they are now. */
export function callContext(surface: Context, options: ContextOptions, caller: Partial<Caller> = {}): Context {
  return openContext({ ...surface.caller, ...caller }, surface.distDir, { store: surface.store, ...options });
}
