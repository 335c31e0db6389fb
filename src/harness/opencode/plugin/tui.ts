import { openSync } from "node:fs";
import { KEYS, type Launch, readNote, type View, writeNote } from "../link.ts";
import type { Plugin, Solid, TuiContext } from "./api.ts";
import { familyOf, obey } from "./obey.ts";
import { openConversation } from "./opening.ts";

const DRAFT_END = 2000;

/** Opens the conversation, keeps the view up to date, and answers the two keys. */
export function tuiHalf(launch: Launch, solid: Solid): Plugin<TuiContext> {
  // Held open, the folder leads any paneward from this process to the conversation that it shows.
  openSync(launch.linkDir, "r");
  return {
    id: "paneward",
    setup(context) {
      // OpenCode sets its plugins up again whenever their list changes.
      let view = readNote(launch.linkDir, "view");
      const [opened, setOpened] = solid.createSignal(view?.sessionId !== undefined);
      const note = (change: View): void => {
        const next = { ...view, ...change };
        if (JSON.stringify(next) !== JSON.stringify(view)) writeNote(launch.linkDir, "view", next);
        view = next;
      };

      let orders = Promise.resolve();
      bindKeys(context, () => {
        const order = readNote(launch.linkDir, "order");
        orders = orders.then(async () => {
          if (!order || !view || order.id === view.done?.orderId) return;
          try {
            await obey(context, launch, view, order);
            note({ done: { orderId: order.id }, ...(order.do === "settle" && { settledPlan: order.plan }) });
          } catch (error) {
            note({ done: { orderId: order.id, error: messageOf(error) } });
          }
        });
      });

      const noteDraft = (): void => note({ draft: draftIn(context) });
      context.renderer.on("frame", noteDraft);

      return solid.createRoot((dispose) => {
        solid.createEffect(() => {
          const { model, agent } = context.data.location;
          if (opened()) return note(observe(context, view?.sessionId ?? ""));
          if (view?.opening || !model.list() || !agent.list()?.length) return note({});
          note({ opening: true });
          openConversation(context, launch).then(
            (sessionId) => {
              note({ sessionId });
              setOpened(true);
            },
            (error) => note({ failure: messageOf(error) }),
          );
        });
        return () => {
          context.renderer.off("frame", noteDraft);
          dispose();
        };
      });
    },
  };
}

function bindKeys({ keymap }: TuiContext, takeOrder: () => void): void {
  const submit = (): void => {
    // Open suggestions, as after an @mention, would keep the text in the box.
    keymap.dispatch("prompt.autocomplete.hide");
    keymap.dispatch("prompt.submit");
  };
  const commands = [
    { bind: KEYS.submit.binding, run: submit },
    { bind: KEYS.order.binding, run: takeOrder },
  ];
  keymap.layer(() => ({ mode: "global", priority: 100, commands }));
}

/** The screen cannot tell this: a sidebar shares the box's rows, and an embedded terminal may have the keyboard. */
function draftIn({ renderer: { currentFocusedEditor: editor } }: TuiContext): string | undefined {
  const isBox = editor?.traits.role === "prompt" && editor.traits.status !== "SHELL";
  return isBox ? editor.plainText.slice(-DRAFT_END) : undefined;
}

function observe(context: TuiContext, lastShown: string): View {
  const { data, keymap, ui } = context;
  const route = ui.router.current();
  const sessionId = route.sessionID ? data.session.root(route.sessionID) : lastShown;
  const family = familyOf(context, sessionId);
  const selected = ui.model.current();
  const model = data.location.model
    .list()
    ?.find(({ providerID, id }) => providerID === selected?.providerID && id === selected.modelID);
  return {
    sessionId,
    home: route.type === "home",
    inForm: keymap.mode.current() === "form",
    running: data.session.status(sessionId) === "running",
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
