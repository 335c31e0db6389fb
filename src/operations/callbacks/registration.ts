import { PanewardError } from "../../core/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { type Registration, registrationsIn } from "../../watcher/duties/callbacks.ts";
import type { Context } from "../operation.ts";

/** Where and how to post. It is kept apart from the delivery, which `status` shows, and deleted once that is settled. */
export interface Receiver {
  url: string;
  apiKey?: string;
  agentId?: string;
  channel?: string;
  to?: string;
  deliver?: boolean;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** By delivery id. */
export function receiversIn(store: Store): Records<Receiver> {
  return store.records("callback-receivers");
}

/**
 * Asks for one post at the first end of a job after the `seq` given.
 * Registering a URL again before then replaces its details.
 */
export function register(
  context: Context,
  session: Session,
  reference: string,
  wanted: Receiver,
  after: number,
): Registration {
  const { store } = context;
  const receiver = checked(wanted, context);
  return store.transaction(() => {
    const registered = registrationsIn(store).get(session.id) ?? [];
    const same = registered.find(({ id }) => receiversIn(store).get(id)?.url === receiver.url);
    const id = same?.id ?? crypto.randomUUID();
    receiversIn(store).set(id, receiver, session.id);
    if (same) return same;
    const registration = { id, after, reference, origin: new URL(receiver.url).origin };
    registrationsIn(store).set(session.id, [...registered, registration], session.id);
    return registration;
  });
}

/** No message quotes the URL or the key: either may be a secret. */
function checked(receiver: Receiver, { caller }: Context): Receiver {
  const url = URL.parse(receiver.url.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    const example = "Write it like http://127.0.0.1:18789/hooks/agent";
    throw new PanewardError("usage", "The callback is not an http or https URL.", example);
  }
  if (url.username || url.password) {
    const hint = "Take them out, and put the receiver's token in OPENCLAW_API_KEY.";
    throw new PanewardError("usage", "The callback URL holds a user name or password.", hint);
  }
  const apiKey = (receiver.apiKey ?? caller.env.OPENCLAW_API_KEY)?.trim() || undefined;
  if (apiKey && /[^ -~]/.test(apiKey)) {
    const hint = "Check OPENCLAW_API_KEY for line breaks and curly quotes.";
    throw new PanewardError("usage", "The callback's token holds a character that an HTTP header cannot carry.", hint);
  }
  if (caller.role === "orchestrator" && !LOOPBACK.test(url.hostname)) {
    throw new PanewardError(
      "refused",
      "A model may register callbacks to this machine only, since a callback carries a token and the job's result.",
      "Use a 127.0.0.1 address, or have a person register it.",
    );
  }
  return { ...receiver, url: url.href, apiKey };
}
