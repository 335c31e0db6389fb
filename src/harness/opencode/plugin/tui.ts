import { KEYS, type Launch, readNote, type View, writeNote } from "../link.ts";
import type { Plugin, Solid, TuiContext } from "./api.ts";
import { obey } from "./obey.ts";
import { openConversation } from "./opening.ts";

/** Opens the conversation, keeps the view up to date, and answers the two keys. */
export function tuiHalf(launch: Launch, solid: Solid): Plugin<TuiContext> {
  return {
    id: "paneward",
    setup: (context) =>
      solid.createRoot((dispose) => {
        // OpenCode sets its plugins up again whenever their list changes.
        const [view, setView] = solid.createSignal<View>(readNote(launch.linkDir, "view") ?? {});
        const note = (change: View): void => setView((previous) => ({ ...previous, ...change }));

        let written = "";
        solid.createEffect(() => {
          const json = JSON.stringify(view());
          if (json !== written) writeNote(launch.linkDir, "view", view());
          written = json;
        });

        let opened = false;
        solid.createEffect(() => {
          const { model, agent } = context.data.location;
          if (opened || view().sessionId || !model.list() || !agent.list()?.length) return;
          opened = true;
          openConversation(context, launch).then(
            (sessionId) => note({ sessionId }),
            (error) => note({ failure: messageOf(error) }),
          );
        });

        solid.createEffect(() => {
          const { sessionId } = view();
          const seen = sessionId && observe(context, sessionId);
          if (seen && JSON.stringify({ ...view(), ...seen }) !== JSON.stringify(view())) note(seen);
        });

        let orders = Promise.resolve();
        const takeOrder = (): void => {
          const order = readNote(launch.linkDir, "order");
          orders = orders.then(async () => {
            if (!order || order.id === view().done?.orderId) return;
            try {
              await obey(context, launch, view(), order);
              note({ done: { orderId: order.id }, ...(order.do === "settle" && { settledPlan: order.plan }) });
            } catch (error) {
              note({ done: { orderId: order.id, error: messageOf(error) } });
            }
          });
        };
        const submit = (): void => {
          // Open suggestions, as after an @mention, would keep the text in the box.
          context.keymap.dispatch("prompt.autocomplete.hide");
          context.keymap.dispatch("prompt.submit");
        };
        context.keymap.layer(() => ({
          mode: "global",
          priority: 100,
          commands: [
            { bind: KEYS.submit.binding, run: submit },
            { bind: KEYS.order.binding, run: takeOrder },
          ],
        }));
        return dispose;
      }),
  };
}

function observe({ data, keymap, ui }: TuiContext, lastShown: string): View {
  const route = ui.router.current();
  const sessionId = route.sessionID ? data.session.root(route.sessionID) : lastShown;
  const family = [...new Set([sessionId, ...data.session.family(sessionId)])];
  const selected = ui.model.current();
  const model = data.location.model
    .list()
    ?.find(({ providerID, id }) => providerID === selected?.providerID && id === selected.modelID);
  return {
    sessionId,
    home: route.type === "home",
    focus: keymap.mode.current(),
    contextWindow: model?.limit.context,
    // In the order in which the TUI shows them.
    permission: family.flatMap((id) => data.session.permission.list(id) ?? [])[0],
    form: family.flatMap((id) => data.session.form.list(id) ?? [])[0],
  };
}

/** OpenCode's client throws plain objects too. */
function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? JSON.stringify(error);
}
