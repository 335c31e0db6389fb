import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import {
  type AgentContext,
  agent,
  type ContentBlock,
  type LoadSessionRequest,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import manifest from "../../../package.json" with { type: "json" };
import { PanewardError } from "../../core/errors.ts";
import { SESSION_STATES } from "../../core/session.ts";
import type { Context } from "../../operations/operation.ts";
import { resolveSession } from "../../operations/resolve.ts";
import { maskedError } from "../../render/errors.ts";
import type { AcpOptions } from "./acp.ts";
import { Thread } from "./thread.ts";

/** Marks the id of a thread that this surface made, and whose session is launched by its first prompt. */
const OWN_ID = "acp-";
const LISTED = 200;
const ERROR_CODES = { usage: -32602, not_found: -32002, refused: -32603, failed: -32603, timed_out: -32603 };

/** Serves one client on stdio until it leaves. Its sessions go on without it. */
export async function serve({ session: given, ...launch }: AcpOptions, context: Context): Promise<void> {
  const { store } = context;
  const launched = store.records<string>("acp");
  const threads = new Map<string, Thread>();
  let takesForms = false;

  function open(client: AgentContext, { sessionId: id, cwd }: Pick<LoadSessionRequest, "sessionId" | "cwd">): Thread {
    const isOwn = id.startsWith(OWN_ID) && !store.sessions.named(id);
    const thread = new Thread(context, {
      id,
      client,
      takesForms,
      sessionId: isOwn ? launched.get(id) : resolveSession(context, id).id,
      // The client shows the files of its own folder, so the work happens there unless a worktree is asked for.
      launch: { ...launch, cwd, worktree: launch.worktree ?? "off" },
      onLaunch: (sessionId) => launched.set(id, sessionId, sessionId),
    });
    threads.get(id)?.close();
    threads.set(id, thread);
    return thread;
  }

  function threadOf({ sessionId }: { sessionId: string }): Thread {
    const thread = threads.get(sessionId);
    if (!thread) throw new PanewardError("not_found", `The session ${sessionId} is not open.`, "Load it first.");
    return thread;
  }

  const app = agent({ name: manifest.name })
    .onRequest("initialize", ({ params }) => {
      takesForms = Boolean(params.clientCapabilities?.elicitation?.form);
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: manifest.name, version: manifest.version },
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { embeddedContext: true },
          sessionCapabilities: { list: {}, resume: {}, close: {} },
        },
      };
    })
    .onRequest("session/new", ({ params: { cwd }, client }) =>
      answered(() => {
        const sessionId = given === undefined ? OWN_ID + randomUUID() : resolveSession(context, given).id;
        open(client, { sessionId, cwd }).follow();
        return { sessionId };
      }),
    )
    .onRequest("session/load", ({ params, client }) => answered(() => open(client, params).follow(0)))
    .onRequest("session/resume", ({ params, client }) =>
      answered(() => {
        open(client, params).follow();
        return {};
      }),
    )
    .onRequest("session/list", ({ params: { cwd } }) => ({
      sessions: store.sessions
        .inStates([...SESSION_STATES], { limit: LISTED })
        .filter((session) => !cwd || cwd === session.cwd || cwd === session.project)
        .map((session) => ({
          sessionId: session.id,
          cwd: cwd ?? session.cwd,
          title: `${session.name}: ${session.title}`,
          updatedAt: new Date(session.updatedAt).toISOString(),
        })),
    }))
    .onRequest("session/prompt", ({ params }) =>
      answered(async () => ({ stopReason: await threadOf(params).prompt(params.prompt.map(textOf).join("\n")) })),
    )
    .onNotification("session/cancel", ({ params }) => threads.get(params.sessionId)?.cancel())
    .onRequest("session/close", ({ params }) =>
      answered(async () => {
        const thread = threadOf(params);
        await thread.cancel();
        thread.close();
        threads.delete(params.sessionId);
      }),
    );

  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
  const connection = app.connect(ndJsonStream(Writable.toWeb(process.stdout), input));
  context.signal?.addEventListener("abort", () => connection.close());
  await connection.closed.finally(() => {
    for (const thread of threads.values()) thread.close();
  });
}

/** The SDK would turn any other error into a bare "Internal error". */
async function answered<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, message, hint } = maskedError(error);
    throw new RequestError(ERROR_CODES[code], hint ? `${message} ${hint}` : message, { code });
  }
}

function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  if (block.type === "resource" && "text" in block.resource) return `${block.resource.uri}:\n${block.resource.text}`;
  throw new PanewardError("usage", "A prompt can hold only text.", "Save the attachment to a file, and name that.");
}
