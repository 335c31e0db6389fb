import manifest from "../../../package.json" with { type: "json" };
import type { CatalogEntry } from "../../operations/operation.ts";
import { type JsonSchema, publicContracts, schemasOf } from "../contracts.ts";
import { registerRequest, registerResponse } from "./register.ts";

const ERROR: JsonSchema = {
  type: "object",
  required: ["error"],
  properties: {
    error: {
      type: "object",
      required: ["code", "message"],
      properties: { code: { type: "string" }, message: { type: "string" }, hint: { type: "string" } },
    },
  },
};
const HEALTH: JsonSchema = {
  type: "object",
  properties: { status: { const: "ok" }, registeredSessions: { type: "integer" } },
};

/** `goal start` is `/v1/goal/start`. */
export function routeOf({ name }: CatalogEntry): string {
  return `/v1/${name.replace(" ", "/")}`;
}

export async function openApiDocument(origin: string): Promise<object> {
  const json = (schema: object): object => ({ content: { "application/json": { schema } } });
  const responses = (body: object): object => ({
    200: { description: "Done.", ...body },
    default: { description: "What went wrong, and what to do next.", ...json({ $ref: "#/components/schemas/Error" }) },
  });
  const post = (operationId: string, summary: string, input: JsonSchema, output: JsonSchema): object => ({
    post: { operationId, summary, requestBody: json(input), responses: responses(json(output)) },
  });
  const parameter = (name: string, place: string, type: string): object => ({ name, in: place, schema: { type } });
  const register = schemasOf({ input: registerRequest, output: registerResponse });
  const operations = (await publicContracts()).map(({ entry, input, output }) => [
    routeOf(entry),
    post(entry.name.replace(" ", "-"), entry.summary, input, output),
  ]);

  return {
    openapi: "3.1.0",
    info: { title: manifest.name, version: manifest.version, description: manifest.description },
    servers: [{ url: origin }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas: { Error: ERROR } },
    paths: {
      "/health": { get: { operationId: "health", security: [], responses: responses(json(HEALTH)) } },
      "/register": post("register", "Post a callback when a session's job ends.", register.input, register.output),
      ...Object.fromEntries(operations),
      "/events": {
        get: {
          operationId: "stream",
          summary: "Follow events. Each has its `seq` as its id.",
          parameters: [
            parameter("session", "query", "string"),
            parameter("after", "query", "integer"),
            parameter("Last-Event-ID", "header", "integer"),
          ],
          responses: responses({ content: { "text/event-stream": {} } }),
        },
      },
    },
  };
}
