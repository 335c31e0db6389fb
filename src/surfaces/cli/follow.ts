import { clearLine, createInterface, cursorTo } from "node:readline";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Block, line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/events.ts";
import { isLive, type Session } from "../../core/session.ts";
import { awaitsDecision } from "../../core/worktree.ts";
import { invoke, loadOperation } from "../../operations/invoke.ts";
import type { Context } from "../../operations/operation.ts";
import { errorBlocks } from "../../render/errors.ts";
import { eventBlocks } from "../../render/events.ts";
import { callContext } from "../call-context.ts";
import { followSession } from "./events.ts";
import { answerTo, type Menu, menuOf } from "./menu.ts";
import { printBlocks, STDOUT } from "./output.ts";

/** Shows a session's events on the terminal and takes the person's answers there, until its job is at rest. */
export async function follow({ id, name }: Pick<Session, "id" | "name">, shell: Context): Promise<void> {
  const leave = new AbortController();
  const context = callContext(shell, { signal: leave.signal, progress: (text) => void show([line(text, "muted")]) });
  const { journal } = context.store;
  // Lines are read all along, so that one typed early is never taken for the answer to a later question.
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: "> " });
  terminal.on("close", () => leave.abort()).on("SIGINT", () => leave.abort());
  shell.signal?.addEventListener("abort", () => leave.abort());
  let menu: Menu | undefined;
  let previous: JournalEvent | undefined;
  let answering = Promise.resolve();

  async function show(blocks: Block[]): Promise<void> {
    cursorTo(process.stdout, 0);
    clearLine(process.stdout, 0);
    await printBlocks(STDOUT, blocks);
    if (!leave.signal.aborted) terminal.prompt(true);
  }

  async function answer(text: string, shown: Menu | undefined): Promise<void> {
    try {
      if (!text) return await show([]);
      const { operation, input } = answerTo(shown, text, id);
      const after = journal.head();
      const output = await invoke(operation, input, context);
      if (menu === shown && !shown?.prompt) menu = undefined;
      // What was delivered or reported shows in the stream.
      const reported = journal.read({ sessionId: id, after, types: ["worktree"], limit: 1 }).length > 0;
      const isTold = reported || (output as { status?: string }).status === "delivered";
      await show(isTold ? [] : (await loadOperation(operation)).present(output));
    } catch (error) {
      await show(errorBlocks(reportError(error)));
    }
  }

  function take(event: JournalEvent): Block[] {
    if (event.type === "settled" && event.promptId === menu?.prompt?.id) menu = undefined;
    const blocks = eventBlocks(event, name, previous);
    previous = event;
    const offered = menuOf(event, blocks);
    // A reminder's buttons do not take the place of the prompt that it is about.
    if (!offered || (menu?.prompt && !offered.prompt)) return blocks;
    menu = offered;
    return offered.blocks;
  }

  function isOver(session: Session): boolean {
    if (!isLive(session)) return true;
    const last = journal.tail({ sessionId: id, types: ["finished", "user"], limit: 1 })[0];
    if (session.state !== "idle" || last?.type !== "finished" || last.seq < start) return false;
    const { worktree } = session;
    if (!worktree || worktree.removedAt !== undefined) return true;
    return worktree.followed >= last.seq && !awaitsDecision(worktree) && worktree.state !== "conflict resolving";
  }

  terminal.on("line", (text) => {
    const shown = menu;
    answering = answering.then(() => answer(text.trim(), shown));
  });
  // A launch may have resumed a session with a history.
  const start = journal.last(id, "started")?.seq ?? 0;
  try {
    await show([line("Type here to answer it or to send it a message. Ctrl-C leaves it running.", "muted")]);
    // One full turn of the event loop reads what was typed during the launch, before any question is shown.
    await nextTurn();
    await nextTurn();
    for await (const events of followSession(context, id, start, isOver)) await show(events.flatMap(take));
    await answering;
  } finally {
    terminal.close();
  }
  const running = isLive(context.store.sessions.get(id));
  await show(running ? [line(`${name} is still there. Come back with: acc status ${name}`, "muted")] : []);
}
