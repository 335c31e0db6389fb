import type { Block } from "../../../core/document.ts";
import type { Route } from "../../../core/session.ts";
import type { Settings } from "../../../core/settings/index.ts";
import type { Deliveries } from "../../../store/deliveries.ts";
import type { Records } from "../../../store/records.ts";
import type { Store } from "../../../store/store.ts";
import { configuredRoute } from "../routes.ts";
import type { Letter } from "./outbox.ts";

/** A message that belongs to no session's stream. Any process may leave one in the store. */
interface Notice {
  blocks: Block[];
  route?: Route;
}

function notices(store: Store): Deliveries<Notice> {
  return store.deliveries("notice");
}

function routes(store: Store): Records<Route> {
  return store.records("chat-route");
}

/** A notice whose `id` has been posted before is not sent again. */
export function postNotice(store: Store, id: string, notice: Notice): void {
  notices(store).add(id, null, notice);
  store.bell().ring();
}

/** The chat for notices when the settings name none. */
export function rememberChat(store: Store, route: Route): void {
  if (JSON.stringify(routes(store).get("last")) !== JSON.stringify(route)) routes(store).set("last", route);
}

export function hasNotices(store: Store): boolean {
  return notices(store).pending().length > 0;
}

export function takeNotices(store: Store, settings: Settings): Letter[] {
  return notices(store)
    .pending()
    .flatMap(({ id, payload }) => {
      const route = payload.route ?? configuredRoute(settings) ?? routes(store).get("last");
      if (route) notices(store).sent(id);
      else notices(store).failed(id, "No chat is known. Set notify or fallbackChannel.", null);
      return route ? { route, rank: "outcome", blocks: payload.blocks } : [];
    });
}
