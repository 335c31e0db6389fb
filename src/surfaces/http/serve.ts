import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { invoke } from "../../operations/invoke.ts";
import { type Context, defineOperation } from "../../operations/operation.ts";
import { maskedError } from "../../render/errors.ts";
import { callContext } from "../call-context.ts";
import { loadToken, tokenFileOf } from "./access.ts";
import { type Log, openLog } from "./log.ts";

const DEFAULT_PORT = 9090;
const TICK_MS = 60_000;

export default defineOperation({
  input: z.strictObject({
    port: optional(
      `The port on 127.0.0.1; 0 takes any free one. By default OPENCLAW_PORT, else ${DEFAULT_PORT}.`,
      z.int().check(z.gte(0), z.lte(65_535)),
    ),
  }),
  output: z.undefined(),
  examples: ["serve", "serve --port 9191"],
  async run(input, context) {
    const { store, caller } = context;
    const log = openLog(caller.env.LOG_LEVEL || "info");
    const wanted = input.port ?? portFrom(caller.env.OPENCLAW_PORT);
    const { serve } = await import("@hono/node-server");
    const { httpApp } = await import("./app.ts");
    const server = serve({
      fetch: httpApp(context, await loadToken(store), log).fetch,
      port: wanted,
      hostname: "127.0.0.1",
    }) as Server;
    await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
      const why = error.code === "EADDRINUSE" ? "another program is using it" : error.message;
      throw new PanewardError("failed", `Cannot listen on port ${wanted}: ${why}.`, "Choose another with --port.");
    });
    log("info", "HTTP server started", { port: (server.address() as AddressInfo).port, tokenFile: tokenFileOf(store) });
    return tickForever(context, log).finally(() => {
      server.close();
      server.closeAllConnections();
    });
  },
  present: () => [],
});

function portFrom(variable: string | undefined): number {
  const port = Number(variable?.trim() || DEFAULT_PORT);
  if (Number.isInteger(port) && port >= 0 && port <= 65_535) return port;
  throw new PanewardError(
    "usage",
    `OPENCLAW_PORT is "${variable}", which is not a port.`,
    "Give a number up to 65535.",
  );
}

async function tickForever(context: Context, log: Log): Promise<never> {
  for (;;) {
    try {
      await invoke("tick", {}, callContext(context, { signal: context.signal }, { role: "paneward" }));
      log("debug", "Tick");
    } catch (error) {
      log("error", "The tick failed", maskedError(error));
    }
    await sleep(TICK_MS, undefined, { signal: context.signal });
  }
}
