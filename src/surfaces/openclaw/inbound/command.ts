import { type Block, line } from "../../../core/document.ts";
import { PanewardError } from "../../../core/errors.ts";
import { stateSentence } from "../../../core/session.ts";
import { invoke, loadOperation } from "../../../operations/invoke.ts";
import type { Context, Operation } from "../../../operations/operation.ts";
import { resolveSession } from "../../../operations/resolve.ts";
import { waitingSession } from "../../../operations/sessions/answering.ts";
import type { Launched } from "../../../operations/sessions/launched.ts";
import { parseLine } from "../../command-line/parse.ts";
import { PUBLIC_VERBS } from "../../contracts.ts";
import { type Press, pressOnce } from "../buttons.ts";
import { exitFrom } from "../exits.ts";
import { rememberChat } from "../outbound/notices.ts";
import type { Plugin } from "../plugin.ts";
import { showFirst, wasShown } from "../shown.ts";
import { withAttachments } from "./attachments.ts";
import { chatVerbs } from "./chat-verbs.ts";
import { callerOf, focusOf, follow, type Sender, setFocus } from "./sender.ts";

/** The verbs that can say yes to a prompt. */
const ANSWERING = ["approve", "form", "reply"];
const EXITING = ["stop", "suspend"];

type Input = Record<string, unknown>;

/** Carries out what an owner typed after `/acc`, or pressed. */
export async function runLine(
  plugin: Plugin,
  sender: Sender,
  typed: string,
  progress: Context["progress"],
): Promise<Block[]> {
  const { store } = plugin;
  const context = plugin.context(callerOf(store, sender), { progress });
  const own = chatVerbs(plugin, sender);
  const verbs = [...PUBLIC_VERBS, ...own];
  rememberChat(store, sender.route);

  const run = async (verb: string, operation: Operation, input: Input, json = false): Promise<Block[]> => {
    const isOwn = own.some(({ name }) => name === verb);
    const act = async (): Promise<unknown> => (isOwn ? operation.run(input, context) : invoke(verb, input, context));
    const output = await (EXITING.includes(verb)
      ? exitFrom(store, sender.route, resolveSession(context, input.session as string | undefined).id, act)
      : act());
    const welcome = isLaunched(output) ? follow(store, sender, output.session, plugin.settings.sticky) : [];
    if (json) return [{ kind: "code", language: "json", text: JSON.stringify(output, null, 1) }];
    return [...operation.present(output), ...welcome];
  };

  const token = /^press (\w+)$/.exec(typed)?.[1];
  if (token) {
    return pressOnce(store, token, async (press) => {
      const command = await verbs.find(({ name }) => name === press.operation)?.load();
      if (!command) return [line("That button is from another version of paneward.", "bad")];
      if (press.operation === "revise") return askForFeedback(context, sender, press);
      return run(press.operation, command.default, press.input);
    });
  }

  const command = await parseLine(typed, { program: "/acc", verbs });
  if (command.kind === "help") return command.blocks;
  const { entry, operation, input, json } = command;
  const notes: Block[] = [];
  if (sender.files.length > 0) {
    const field = ["task", "text"].find((name) => name === operation.positional);
    if (field) input[field] = await withAttachments(store, String(input[field] ?? ""), sender.files);
    else notes.push(line(`The file was not passed on: ${entry.name} takes none.`, "attention"));
  }
  if (ANSWERING.includes(entry.name) && input.prompt === undefined) {
    const session = resolveSession(context, input.session as string | undefined);
    const { id, prompt } = session;
    // Left to the verb, the answer would go to a prompt that came in the meantime.
    if (!prompt && entry.name === "reply")
      return run("send", await loadOperation("send"), { ...input, session: id }, json);
    if (!prompt) throw new PanewardError("refused", `${stateSentence(session)}, and has asked nothing.`);
    if (!wasShown(store, session, sender.writtenAt)) return showFirst(store, session, prompt);
    input.prompt = prompt.id;
  }
  return [...(await run(entry.name, operation, input, json)), ...notes];
}

async function askForFeedback(context: Context, sender: Sender, { input }: Press): Promise<Block[]> {
  const { id, name, prompt } = await waitingSession(context, input, ["plan", "permission"]);
  const revising = { sessionId: id, promptId: prompt.id };
  setFocus(context.store, sender, { ...focusOf(context.store, sender), revising });
  return [line(`What should ${name} change? Your next message goes to it.`)];
}

function isLaunched(output: unknown): output is Launched {
  return typeof output === "object" && output !== null && "delivery" in output;
}
