import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { beforeAll, expect, test } from "vitest";
import { PUBLIC_VERBS } from "../../../src/surfaces/contracts.ts";
import { openReceiver } from "../../operations/callbacks/receiver.ts";
import { ACC, plan, say, sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code" });
const job = scene.session("job");
let server: ReturnType<typeof scene.acc>;
let log = "";
let origin: string;
let tokenFile: string;
let token: string;

beforeAll(async () => {
  const env = { ...scene.env, OPENCLAW_PORT: "0", LOG_LEVEL: "DEBUG", OPENCLAW_API_KEY: "default-hooks-word" };
  server = scene.exec(process.execPath, [ACC, "serve"], { env, reject: false });
  server.stdout.on("data", (chunk) => {
    log += chunk;
  });
  await once(server.stdout, "data");
  const started = JSON.parse(/\[paneward\] \[INFO\] HTTP server started (.*)/.exec(log)[1]);
  origin = `http://127.0.0.1:${started.port}`;
  tokenFile = started.tokenFile;
  token = readFileSync(tokenFile, "utf8").trim();
});

const call = (path: string, body?: unknown, headers = {}) =>
  fetch(origin + path, {
    method: body === undefined ? "GET" : "POST",
    body: typeof body === "object" ? JSON.stringify(body) : body,
    headers: { Authorization: `Bearer ${token}`, ...headers },
  });
const json = async (...args: Parameters<typeof call>) => (await call(...args)).json();

/** Reads a stream of events up to the first of a type, and hangs up. */
async function streamed(path: string, type: string, headers = {}) {
  let text = "";
  for await (const chunk of (await call(path, undefined, headers)).body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const events = [...text.matchAll(/^data: (.*)\nid: (\d+)\n\n/gm)].map(([, data, id]) => ({
      ...JSON.parse(data),
      id: +id,
    }));
    const end = events.findIndex((event) => event.type === type);
    if (end !== -1) return events.slice(0, end + 1);
  }
}

test("only /health is open, and the token is private", async () => {
  expect(await json("/health")).toEqual({ status: "ok", registeredSessions: 0 });
  for (const path of ["/openapi.json", "/events", "/nowhere"])
    expect((await call(path, undefined, { Authorization: "Bearer wrong" })).status).toBe(401);
  for (const path of ["/v1/list", "/register"]) expect((await call(path, {}, { Authorization: "" })).status).toBe(401);
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
});

test("a foreign Origin or Host is refused, even with the token", async () => {
  const statusWith = (headers: object) =>
    new Promise((resolve) => {
      const options = { method: "POST", headers: { Authorization: `Bearer ${token}`, ...headers } };
      request(`${origin}/v1/list`, options, (response) => resolve(response.resume().statusCode)).end();
    });
  expect(await statusWith({ Origin: origin })).toBe(200);
  expect(await statusWith({ Origin: "http://example.test" })).toBe(403);
  expect(await statusWith({ Origin: "null" })).toBe(403);
  expect(await statusWith({ Host: "localhost.example.test" })).toBe(403);
});

test.each([
  ["/v1/status", { session: "nobody" }, 404, "not_found"],
  ["/v1/launch", { task: "x", nmae: "y" }, 400, "usage"],
  ["/v1/list", "{", 400, "usage"],
  ["/v1/list", "[]", 400, "usage"],
  ["/v1/post-callbacks", {}, 404, "not_found"],
  ["/register", { sessionId: "nobody", callbackConfig: { url: "" } }, 404, "not_found"],
  ["/register", { sessionId: "job" }, 400, "usage"],
])("%s with %j is a %i", async (path, body, status, code) => {
  const response = await call(path, body);
  expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
});

test("a body over 2 MB is refused", async () => {
  expect((await call("/v1/send", { text: "x".repeat(2 ** 21) })).status).toBe(413);
});

test("the OpenAPI document has a route with both schemas for every command", async () => {
  const { paths } = await json("/openapi.json");
  for (const { name } of PUBLIC_VERBS) {
    const { requestBody, responses } = paths[`/v1/${name.replace(" ", "/")}`].post;
    expect(requestBody.content["application/json"].schema, name).toMatchObject({ additionalProperties: false });
    expect(responses[200].content["application/json"].schema.type, name).toBe("object");
  }
});

test("a job runs over HTTP: its events resume, and its callback is registered by the harness's own id", async () => {
  scene.model.on("fix it", plan("# The plan"), say("Fixed."));
  const launch = () => json("/v1/launch", { name: "job", task: "fix it" }, { "Idempotency-Key": "once" });
  await launch();
  expect((await launch()).error).toBeUndefined();
  expect(scene.store.sessions.live()).toHaveLength(1);
  const before = await streamed("/events?session=job", "prompt");

  const { url, posts } = await openReceiver();
  const sessionId = job.stored.conversationId;
  const callbackConfig = {
    url,
    apiKey: "own-hooks-word",
    agentId: "ops",
    channel: "telegram",
    to: "42",
    deliver: false,
  };
  for (const _ of ["first", "repeat"])
    expect(await json("/register", { sessionId, callbackConfig })).toEqual({ ok: true, sessionId });
  expect(await json("/health")).toMatchObject({ registeredSessions: 1 });

  await json("/v1/approve", { session: "job", prompt: before.at(-1).prompt.id });
  const after = await streamed("/events?session=job", "finished", { "Last-Event-ID": String(before.at(-1).id) });
  const all = [...before, ...after];
  expect(all.map(({ id }) => id)).toEqual(
    job
      .events()
      .slice(0, all.length)
      .map(({ seq }) => seq),
  );

  await expect.poll(() => json("/health")).toMatchObject({ registeredSessions: 0 });
  expect(posts).toMatchObject([
    {
      headers: { authorization: "Bearer own-hooks-word" },
      body: {
        message: `Task completed: ${sessionId}\n\nResult:\nFixed.`,
        agentId: "ops",
        channel: "telegram",
        to: "42",
        deliver: false,
      },
    },
  ]);
});

test("a second server says that the port is taken", async () => {
  expect(await scene.attempt("serve", "--port", new URL(origin).port)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("another program is using it"),
  });
});

test("Ctrl-C ends it with a stream open, and its log shows the tick but no token", async () => {
  await call("/events");
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(130);
  expect(log).toMatch(/\[DEBUG\] Tick/);
  expect(log).toMatch(/\[INFO\] Callback registered/);
  for (const secret of [token, "hooks-word"]) expect(log).not.toContain(secret);
});
