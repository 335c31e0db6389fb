import { type Context as Exchange, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, PanewardError } from "../../core/errors.ts";
import { MAX_HTTP_BODY_BYTES } from "../../core/limits.ts";
import { addCallback, countRegistered } from "../../operations/callbacks/callback.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Context } from "../../operations/operation.ts";
import { validate } from "../../operations/validate.ts";
import { maskedError } from "../../render/errors.ts";
import { callContext } from "../call-context.ts";
import { PUBLIC_VERBS } from "../contracts.ts";
import { refuseForeigners, requireToken } from "./access.ts";
import { eventStream } from "./event-stream.ts";
import type { Log } from "./log.ts";
import { openApiDocument, routeOf } from "./openapi.ts";
import { registerRequest } from "./register.ts";

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  usage: 400,
  not_found: 404,
  refused: 409,
  failed: 500,
  timed_out: 504,
};

export function httpApp(server: Context, token: string, log: Log): Hono {
  const contextOf = (c: Exchange): Context => {
    const callId = c.req.header("Idempotency-Key");
    // A client that names its call may hang up and ask again, so the call goes on without it.
    return callContext(server, { signal: callId ? server.signal : c.req.raw.signal }, { callId });
  };
  const app = new Hono();

  app.use(async (c, next) => {
    const start = performance.now();
    await next();
    const facts = {
      method: c.req.method,
      path: c.req.path,
      status: c.res.status,
      ms: Math.round(performance.now() - start),
    };
    log(c.res.status === 500 ? "error" : [401, 403].includes(c.res.status) ? "warn" : "debug", "Request", facts);
  });
  app.use(refuseForeigners);
  app.get("/health", (c) => c.json({ status: "ok", registeredSessions: countRegistered(server.store) }));
  app.use(requireToken(token), bodyLimit({ maxSize: MAX_HTTP_BODY_BYTES, onError: tooLarge }));

  app.get("/openapi.json", async (c) => c.json(await openApiDocument(new URL(c.req.url).origin)));
  app.get("/events", (c) => eventStream(c, contextOf(c)));
  app.post("/register", async (c) => {
    const { sessionId, callbackConfig } = validate(registerRequest, await bodyOf(c), "register");
    const { origin } = addCallback(contextOf(c), sessionId, callbackConfig);
    log("info", "Callback registered", { sessionId, origin });
    return c.json({ ok: true, sessionId });
  });
  for (const entry of PUBLIC_VERBS) {
    app.post(routeOf(entry), async (c) => c.json((await invoke(entry.name, await bodyOf(c), contextOf(c))) as object));
  }

  app.notFound((c) => {
    throw new PanewardError(
      "not_found",
      `There is no route ${c.req.method} ${c.req.path}.`,
      "GET /openapi.json lists them.",
    );
  });
  app.onError((thrown, c) => {
    if (thrown instanceof HTTPException)
      return c.json({ error: { code: "refused", message: thrown.message } }, thrown.status);
    const error = maskedError(thrown);
    return c.json({ error }, STATUSES[error.code]);
  });
  return app;
}

async function bodyOf(c: Exchange): Promise<unknown> {
  const text = (await c.req.text()).trim();
  try {
    return text ? JSON.parse(text) : {};
  } catch {
    // The parser's own message quotes the body, which may hold a token.
    throw new PanewardError(
      "usage",
      "The request's body is not JSON.",
      'Send one object, such as {"session": "fix-auth"}.',
    );
  }
}

function tooLarge(c: Exchange): never {
  // The rest of the body stays unread, so the connection cannot carry another request.
  c.header("Connection", "close");
  throw new HTTPException(413, { message: `The request's body is larger than ${MAX_HTTP_BODY_BYTES / 2 ** 20} MB.` });
}
