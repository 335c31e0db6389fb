import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Delivery, Driver, Fact, OpenDriver, Reading, Typist, Worker } from "../../core/harness.ts";
import type { Answer, PromptContent } from "../../core/prompt.ts";
import type { ReviewTarget } from "../../core/request.ts";
import type { Screen } from "../../core/terminal.ts";
import { type Composer, holdsOnly, restoreDraft, runCommand, sendMessage } from "../shared/composer.ts";
import { giveAnswer } from "./answers.ts";
import { composerOf, emptyBox, letStashSettle, stashDraft, unstashDraft } from "./composer.ts";
import { DialogHand } from "./dialog-hand.ts";
import { forkMarker } from "./files.ts";
import { findInputBox } from "./input-box.ts";
import { refusal } from "./keys.ts";
import { Log, type LogCursor } from "./log.ts";
import { Lookout } from "./lookout.ts";
import { acceptEditsIfManual } from "./mode.ts";
import { BEHIND_A_DRAFT, LOG_LAG_MS } from "./reading.ts";
import type { ToolUse } from "./records.ts";
import { rewind } from "./rewind.ts";
import { PLAN_TOOL, words } from "./tool-calls.ts";
import { launchedFolders } from "./trust.ts";

/**
 * Against stray typing, a dialog drops keys just after it is drawn, and shows nothing when it stops: for up to 160 ms
 * if it was held back, 210 ms at start-up, and 600 ms if a draft was in its way. A resize starts that over.
 */
const DEAF_MS = { held: 200, atStartUp: 300, afterDraft: 700, resized: 700 };
/** Changes nothing, and is logged. */
const HARMLESS_COMMAND = "/effort status ";

class ClaudeCodeDriver implements Driver {
  readonly #launched: string[];
  readonly #worker: Worker;
  readonly #log: Log;
  readonly #composer: Composer;
  readonly #lookout = new Lookout();
  /** The prompt whose dialog is drawn, and from when it takes keys. */
  #drawn: { key: string; size: string; hearsAt: number } | null = null;
  /** The wait in which a draft was last in a dialog's way. */
  #draftDuring: number | undefined;
  /** The dialogs in sight are paneward's own doing, and no prompt for anyone. */
  #rewinding = false;
  #sending = false;

  constructor(worker: Worker, cursor: LogCursor | null) {
    this.#log = new Log(worker, cursor);
    this.#launched = launchedFolders(worker.cwd);
    this.#worker = worker;
    this.#composer = composerOf(this.#log);
  }

  watchedPaths(): string[] {
    return this.#log.watchedPaths();
  }

  read(): { facts: Fact[]; more: boolean } {
    return this.#log.read();
  }

  cursor(): LogCursor {
    return this.#log.cursor();
  }

  look(screen: Screen): Reading {
    if (this.#rewinding) return { state: "idle", evidence: ["paneward is rewinding"] };
    const log = this.#log;
    const now = Date.now();
    const reading = this.#lookout.look(screen, {
      live: log.live,
      transcript: log.transcript?.state,
      pending: log.pending().map(withPlanOnDisk),
      sending: this.#sending,
      launched: this.#launched,
      now,
    });
    this.#timeDialog(screen, reading, now);
    return reading;
  }

  #timeDialog(screen: Screen, reading: Reading, now: number): void {
    const { live } = this.#log;
    const box = findInputBox(screen);
    if (box?.draft && live?.status === "waiting") this.#draftDuring = live.statusUpdatedAt;
    const size = `${screen.width}x${screen.lines.length}`;
    if (box) this.#drawn = null;
    else if (reading.state === "waiting" && (reading.key !== this.#drawn?.key || size !== this.#drawn.size)) {
      const cause = !live ? "atStartUp" : this.#draftDuring === live.statusUpdatedAt ? "afterDraft" : "held";
      const resized = reading.key === this.#drawn?.key;
      this.#drawn = { key: reading.key, size, hearsAt: now + DEAF_MS[resized ? "resized" : cause] };
    }
  }

  async prepare(typist: Typist): Promise<void> {
    if (this.#worker.permissionMode === "auto" && (await acceptEditsIfManual(typist))) {
      const text = "Claude Code has no auto mode for this model, so edits are accepted and commands will ask.";
      this.#log.tell({ type: "notice", level: "warning", text }, { type: "settings", permissionMode: "acceptEdits" });
    }
    const marker = forkMarker(this.#worker.sessionDir, this.#worker.conversationId);
    if (!existsSync(marker)) return;
    await this.#saveConversation(typist);
    rmSync(marker);
  }

  async send(typist: Typist, text: string): Promise<Delivery> {
    this.#sending = true;
    try {
      await letStashSettle(typist);
      return await sendMessage(typist, this.#composer, text);
    } finally {
      this.#sending = false;
    }
  }

  async answer(typist: Typist, prompt: PromptContent, answer: Answer): Promise<void> {
    const key = keyOf(typist.reading);
    if (key === undefined) throw refusal("That prompt is no longer waiting.");
    const hand = new DialogHand(typist, key, () => this.#drawn?.hearsAt ?? 0);
    await this.#makeWayForDialog(typist);
    if (key === BEHIND_A_DRAFT)
      return void (await typist.until("the draft to go", () => keyOf(typist.reading) !== key));
    const { mode } = await giveAnswer(hand, prompt, answer);
    if (mode) this.#log.tell({ type: "settings", permissionMode: mode });
  }

  /** Text in the input box holds a dialog back. A held message is pasted again later, so its own must not be kept. */
  async #makeWayForDialog(typist: Typist): Promise<void> {
    const draft = findInputBox(typist.screen)?.draft;
    if (!draft) return;
    if (holdsOnly(typist, this.#composer, typist.unsent)) return emptyBox(typist);
    typist.keepDraft(draft);
    if (await stashDraft(typist)) return;
    throw refusal("A draft in the pane's input box keeps the dialog from opening. Send or clear it there.");
  }

  restoreDraft(typist: Typist, draft: string): Promise<void> {
    return restoreDraft(typist, { ...this.#composer, restore: unstashDraft }, draft);
  }

  async interrupt(typist: Typist): Promise<void> {
    const box = () => findInputBox(typist.screen);
    const hadDraft = !!box()?.draft;
    const ended = () => typist.logged.some(({ type }) => type === "turn_end");
    // Before any output, nothing is logged: the message goes back into the box.
    const takenBack = () => !hadDraft && !!box()?.draft;
    const resting = () => this.#log.live?.status === "idle" || this.#log.live?.status === "shell";

    // Only a background subagent runs, which Escape does not reach.
    if (typist.reading.state === "idle" && typist.reading.background === "subagent") {
      await typist.press("C-x", "C-k");
      await typist.until("the question whether to stop", () =>
        typist.screen.lines.some((line) => /again to stop/.test(line)),
      );
      await typist.press("C-x", "C-k");
    } else await typist.press("Escape");
    await typist.until("the turn to stop", () => ended() || takenBack() || resting());
    await typist.within(LOG_LAG_MS, () => ended() || takenBack());
    if (!ended() && takenBack()) await emptyBox(typist);
    if (!ended()) this.#log.tell(...(this.#log.transcript?.endTurn({ outcome: "interrupted" }) ?? []));
  }

  /** Claude Code takes this signal as `/exit`, at a dialog or over a draft too. */
  async exit(): Promise<void> {
    process.kill(this.#log.pid, "SIGTERM");
  }

  async compact(typist: Typist): Promise<void> {
    await this.#run(typist, "/compact");
  }

  async review(typist: Typist, target: ReviewTarget): Promise<void> {
    await this.#run(typist, `/code-review ${reviewSubject(target)} `);
  }

  async rewind(typist: Typist, turns: number): Promise<void> {
    this.#rewinding = true;
    try {
      await rewind(typist, this.#composer, turns);
    } finally {
      this.#rewinding = false;
    }
    typist.save(null);
    await this.#saveConversation(typist);
  }

  /** A rewind or a fork reaches the disk only with the next record, and a resume before that would lose it. */
  #saveConversation(typist: Typist): Promise<void> {
    const before = this.#commands();
    return runCommand(typist, this.#composer, HARMLESS_COMMAND, () => this.#commands() !== before);
  }

  #commands(): number | undefined {
    return this.#log.transcript?.state.commands;
  }

  #run(typist: Typist, command: string): Promise<void> {
    const before = this.#commands();
    const begun = () => this.#log.live?.status === "busy" || typist.logged.length > 0 || this.#commands() !== before;
    return runCommand(typist, this.#composer, command, begun);
  }
}

/** The log has the plan as it was before the calls of the same response ran. What is approved is the file. */
function withPlanOnDisk(use: ToolUse): ToolUse {
  const file = use.name === PLAN_TOOL && words(use.input.planFilePath);
  return file && existsSync(file) ? { ...use, input: { plan: readFileSync(file, "utf8") } } : use;
}

function keyOf(reading: Reading): string | undefined {
  return reading.state === "waiting" ? reading.key : undefined;
}

/** Prose comes first: as the first word, `ultra` or a flag would start another kind of review. */
function reviewSubject(target: ReviewTarget): string {
  switch (target.kind) {
    case "branch":
      return `the changes on this branch against ${target.base}`;
    case "uncommitted":
      return "the uncommitted changes, untracked files included";
    case "commit":
      return `the commit ${target.sha}`;
    case "custom":
      return `as follows: ${target.instructions}`;
  }
}

const openDriver: OpenDriver = (worker, cursor) => new ClaudeCodeDriver(worker, cursor as LogCursor | null);
export default openDriver;
