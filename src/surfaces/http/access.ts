import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Store } from "../../store/store.ts";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export function tokenFileOf(store: Store): string {
  return join(store.dir, "http-token");
}

/** The token in the state folder, made on first use. */
export function loadToken(store: Store): Promise<string> {
  const file = tokenFileOf(store);
  return store.locks.holding("http-token", async () => {
    const kept = existsSync(file) && readFileSync(file, "utf8").trim();
    if (kept) return kept;
    const token = randomBytes(32).toString("base64url");
    writeFileSync(file, `${token}\n`, { mode: 0o600 });
    return token;
  });
}

/** Keeps out web pages: one served from elsewhere sends its Origin, and one that rebinds a name sends that as Host. */
export const refuseForeigners: MiddlewareHandler = (c, next) => {
  const host = c.req.header("Host") ?? "";
  const origin = c.req.header("Origin");
  if (!LOOPBACK_HOST.test(host))
    throw new HTTPException(403, { message: "The Host header must name this machine's loopback." });
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HTTPException(403, { message: "Requests from web pages of another origin are refused." });
  }
  return next();
};

export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return (c, next) => {
    const [, given = ""] = /^Bearer +(.+)$/i.exec(c.req.header("Authorization") ?? "") ?? [];
    if (timingSafeEqual(digest(given), digest(token))) return next();
    c.header("WWW-Authenticate", "Bearer");
    throw new HTTPException(401, {
      message:
        "Send the header Authorization: Bearer TOKEN, with the token from the file http-token in the state folder.",
    });
  };
}
