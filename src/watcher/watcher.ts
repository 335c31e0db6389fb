import { setTimeout as sleep } from "node:timers/promises";
import type { Driver, Reading } from "../core/harness.ts";
import type { Request } from "../core/request.ts";
import type { Pane } from "../core/session.ts";
import type { Screen } from "../core/terminal.ts";
import { endProcesses } from "../system/processes.ts";
import { PaneLink } from "../tmux/pane.ts";
import { Alarm } from "./alarm.ts";
import { believe } from "./belief.ts";
import { complain } from "./complain.ts";
import { Courier, Unprepared } from "./courier.ts";
import { type Ending, processesOf, recordEnding, unaskedEnding } from "./ending.ts";
import type { Ledger } from "./ledger.ts";
import { LogFeed } from "./log-feed.ts";
import type { Rounds } from "./rounds.ts";
import { nextSight, type Sight } from "./sight.ts";
import { PaneTypist } from "./typist.ts";

/** The least time between two looks: short while keys wait on the screen, longer while a spinner turns. */
const LOOK_GAP_MS = { typing: 3, watching: 20 };
/** Covers a missed event. */
const SAFETY_CHECK_MS = { exiting: 50, working: 3000, resting: 30_000 };
const RETRY_MS = 1000;
const GENTLE_EXIT_MS = 10_000;
const LAST_LINES = 15;

/** Joins one session's log, screen and inbox. It does nothing until one of them changes. */
export class Watcher {
  readonly #ledger: Ledger;
  readonly #driver: Driver;
  readonly #rounds: Rounds;
  readonly #pane: Pane;
  readonly #link: PaneLink;
  readonly #courier: Courier;
  readonly #log: LogFeed;
  readonly #alarm = new Alarm(() => this.#wake());
  #sight: Sight | null = null;
  #lookedAt = 0;
  #stale = true;
  #wake: () => void = () => {};
  #unprepared: Ending | null = null;
  #exit: { ending: Ending; deadline: number; typist: PaneTypist; tree: ReturnType<typeof processesOf> } | null = null;

  constructor(ledger: Ledger, driver: Driver, rounds: Rounds, pane: Pane) {
    this.#ledger = ledger;
    this.#driver = driver;
    this.#rounds = rounds;
    this.#pane = pane;
    this.#link = new PaneLink(pane, ledger.id, () => this.#lookSoon());
    this.#courier = new Courier({
      ledger,
      driver,
      keyboard: this.#link,
      sight: () => this.#sight as Sight,
      done: (error) => this.#react(() => this.#onJobDone(error)),
    });
    this.#log = new LogFeed(ledger, driver, this.#courier, () => this.#react(() => this.#log.step()));
  }

  /** Resolves once the session has no pane any more. */
  async run(): Promise<void> {
    const { store, id } = this.#ledger;
    store.bell(id).listen(() => this.#lookSoon(), 2 * SAFETY_CHECK_MS.resting);
    for (;;) {
      const ending = await persevering(() => this.#look());
      if (ending) return this.#end(ending);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (this.#stale) this.#lookSoon();
      });
    }
  }

  #lookSoon(): void {
    this.#stale = true;
    const at = this.#lookedAt + (this.#courier.job ? LOOK_GAP_MS.typing : LOOK_GAP_MS.watching);
    if (at <= Date.now()) this.#wake();
    else this.#alarm.ringBy(at);
  }

  async #look(): Promise<Ending | undefined> {
    this.#stale = false;
    this.#wake = () => {
      this.#stale = true;
    };
    this.#alarm.cancel();
    const snapshot = await this.#link.capture();
    // Read after the capture, the log is never older than the screen.
    await this.#log.drain();
    const now = Date.now();
    this.#lookedAt = now;
    if (!snapshot || snapshot.death) {
      const asked = this.#exit?.ending ?? endingAskedIn(this.#ledger.store.inbox.open(this.#ledger.id));
      if (asked) return asked;
      const ending = unaskedEnding(snapshot?.death ?? null, this.#ledger.memory.ready, this.#sight !== null);
      const lastLines = snapshot && (ending.crashed || !this.#ledger.memory.ready);
      return { ...ending, lastLines: lastLines ? await this.#link.lastLines(LAST_LINES) : undefined };
    }
    if (this.#exit && now >= this.#exit.deadline) return this.#exit.ending;

    const reading = this.#read(snapshot.screen);
    // The screen has named a log that has not been read yet.
    if (this.#log.rewatch()) return this.#look();
    const failure = reading.state === "failed" ? { into: "ended" as const, reason: reading.reason } : this.#unprepared;
    if (failure && !this.#exit) return { ...failure, lastLines: await this.#link.lastLines(LAST_LINES) };
    const first = this.#sight === null;
    this.#sight = nextSight(this.#sight, snapshot.screen, reading, now);
    // A person's leaving starts the idle time afresh.
    if (this.#rounds.attached && !snapshot.attached) this.#ledger.update({});
    this.#rounds.attached = snapshot.attached;
    this.#courier.job?.typist.notify();
    this.#exit?.typist.notify();
    if (!this.#exit) this.#act(this.#sight, now);
    if (this.#exit) this.#alarm.ringBy(now + SAFETY_CHECK_MS.exiting);
    if (first) this.#ledger.update({ watcherPid: process.pid });
    const resting = reading.state === "idle" || reading.state === "waiting";
    this.#alarm.ringBy(now + (resting ? SAFETY_CHECK_MS.resting : SAFETY_CHECK_MS.working));
    await this.#link.keepReadable(snapshot);
    return undefined;
  }

  /** Acts on the latest sight and the inbox. */
  #act(sight: Sight, now: number): void {
    const open = this.#ledger.store.inbox.open(this.#ledger.id);
    if (this.#beginExit(open)) return;
    this.#alarm.ringBy(this.#courier.dispatch(open, now));
    const lingersUntil = this.#courier.lingersUntil(sight, now);
    const undecided = this.#courier.job?.answering || lingersUntil || this.#courier.mayAnswerItself(sight);
    if (!undecided) this.#alarm.ringBy(believe(this.#ledger, sight, now, this.#rounds.attached));
    this.#alarm.ringBy(lingersUntil ?? sight.expiresAt);
    this.#rounds.soon(sight.reading.state === "working");
  }

  /** A reader that trips over a screen leaves it to a person, like any that it does not know. */
  #read(screen: Screen): Reading {
    try {
      return this.#driver.look(screen);
    } catch (error) {
      complain(error);
      return { state: "unknown", evidence: [String(error)] };
    }
  }

  #onJobDone(error: unknown): void {
    if (error instanceof Unprepared) this.#unprepared = { into: "ended", reason: error.message };
    else if (error) complain(error);
    this.#log.save();
  }

  /** An exit passes every other request, and cuts short the one in hand. */
  #beginExit(open: Request[]): boolean {
    const { store, id } = this.#ledger;
    const request = open.find(({ intent }) => intent.kind === "exit");
    if (request?.intent.kind !== "exit") return false;
    const inUse = open.length > 1 || this.#rounds.attached || this.#ledger.session().state !== "idle";
    if (request.intent.onlyIfIdle && inUse) {
      store.inbox.mark(request, "refused", "The session is in use again.");
      return true;
    }
    this.#courier.job?.typist.abort("The session was told to exit.");
    const typist = new PaneTypist({ keyboard: this.#link, sight: () => this.#sight as Sight, saveCheckpoint() {} });
    // Taken now, since children that outlive the harness lose their parent.
    const tree = processesOf(store, id, this.#pane.pid);
    const exit = { ending: request.intent, deadline: Date.now() + GENTLE_EXIT_MS, typist, tree };
    this.#exit = exit;
    this.#driver.exit(typist).catch(() => {
      exit.deadline = 0;
      this.#lookSoon();
    });
    return true;
  }

  async #end(ending: Ending): Promise<void> {
    const { store, id } = this.#ledger;
    this.#courier.job?.typist.abort(ending.reason);
    this.#exit?.typist.abort(ending.reason);
    const alive = (await this.#link.capture())?.death === null;
    await endProcesses([...(this.#exit?.tree ?? []), ...processesOf(store, id, alive ? this.#pane.pid : null)]);
    await this.#link.kill();
    this.#link.close();
    await persevering(async () => {
      await this.#log.drain();
      recordEnding(this.#ledger, endingAskedIn(store.inbox.open(id)) ?? ending);
    });
    this.#rounds.run();
  }

  /** Does `work` at once, and then looks. If it fails, the look tries again. */
  #react(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      complain(error);
    }
    this.#lookSoon();
  }
}

/** A store that is full or locked must not end the watcher. */
async function persevering<T>(work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      complain(error);
      await sleep(RETRY_MS);
    }
  }
}

/** A stop outranks a suspension. */
function endingAskedIn(open: Request[]): Ending | undefined {
  const exits = open.flatMap(({ intent }) => (intent.kind === "exit" ? [intent] : []));
  return exits.find(({ into }) => into === "ended") ?? exits[0];
}
