import type { Receiver } from "./registration.ts";

/** OpenClaw takes up to 15 s to admit a hook. */
const TIMEOUT_MS = 20_000;
const MAX_RETRY_AFTER_MS = 15 * 60_000;
const PASSING_STATUSES = [408, 409, 425, 429];

export interface Failure {
  error: string;
  /** Whether trying again could help. */
  passing: boolean;
  /** The least wait that the receiver asked for. */
  retryAfterMs?: number;
}

/** Posts one callback in the shape of OpenClaw's `/hooks/agent`. Resolves with nothing once it is accepted. */
export async function postWebhook(id: string, message: string, receiver: Receiver): Promise<Failure | undefined> {
  const { url, apiKey, agentId, channel = "last", to, deliver = true } = receiver;
  const post = async (routing: object): Promise<Response> => {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "Idempotency-Key": id,
        ...(apiKey && { Authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify({ message, name: "paneward task", wakeMode: "now", deliver, to, ...routing }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response;
  };
  try {
    let response = await post({ agentId: agentId ?? "main", channel });
    // OpenClaw refuses the channel "last", and an agent that it does not have, but picks both itself if they are left out.
    if (response.status === 400 && channel === "last") response = await post({ agentId });
    return response.ok ? undefined : failureOf(response);
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const why =
      name === "TimeoutError" ? `no answer in ${TIMEOUT_MS / 1000} s` : (cause?.code ?? cause?.message ?? name);
    return { error: `The receiver could not be reached (${why}).`, passing: true };
  }
}

/** The response's body is never quoted: it may echo the token. */
function failureOf({ status, headers }: Response): Failure {
  const retryAfter = headers.get("Retry-After") ?? "";
  const wait = Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() || 0;
  const advice = status < 400 ? " Redirects are not followed." : [401, 403].includes(status) ? " Check its token." : "";
  return {
    error: `The receiver answered HTTP ${status}.${advice}`,
    passing: status >= 500 || PASSING_STATUSES.includes(status),
    retryAfterMs: Math.min(wait, MAX_RETRY_AFTER_MS),
  };
}
