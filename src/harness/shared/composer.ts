import { PanewardError } from "../../core/errors.ts";
import type { Delivery, Typist } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { gist, holdsMessage, inert } from "../../core/typed-text.ts";

export interface InputBox {
  /** What is typed in it, as far as it shows. A placeholder counts as nothing. */
  draft: string;
  /** Text that is on screen while the box takes keys, and not while a dialog does. */
  marker: string;
}

/** How one TUI's input box is read and worked. */
export interface Composer {
  /** Null while the box does not take keys. */
  read(screen: Screen): InputBox | null;
  /** The pastes that put `text` in the box so that Enter sends it as text. It holds no control character. */
  disarm(text: string): string[];
  /** What the box shows in place of a long paste. It needs the `g` flag. */
  collapsed?: RegExp;
  /** The key that submits the box, where there is a safer one than Enter. */
  submitKey?: string;
  /** Whether the program has kept the submitted text in the box, and asks for the key once more. */
  asksAgain?(screen: Screen): boolean;
  /** Presses the keys that empty the box of paneward's own half-pasted text. */
  clear(typist: Typist, box: InputBox): Promise<unknown>;
  /** Presses the keys that put a person's draft away. False if it would not be safe there: the message then waits. */
  setAside?(typist: Typist, box: InputBox): Promise<boolean>;
  /** Brings the draft back into the empty box, where the program does not do that by itself. */
  restore?(typist: Typist, draft: string): Promise<void>;
  /** Whether the program shows `text` as waiting in its own queue. Asked only once the text has left the box. */
  isQueued?(typist: Typist, text: string): boolean;
}

/** Each stage is saved before its keys are pressed, so whoever carries on knows what may have happened. */
interface Progress {
  stage: "aside" | "pasting" | "pasted" | "submitting";
  /** The person's draft that was set aside. */
  draft?: string;
}

interface Entry {
  pastes: string[];
  /** Whether the log has told these words, whoever pressed the key. */
  echoed(): boolean;
  /** Any other sign that the program took them. It counts once they have left the box. */
  taken(): Receipt | undefined;
}

type Receipt = Exclude<Delivery["status"], "held">;

/** How long keys that were pressed may take to show, before they count as lost. */
const KEYS_IN_FLIGHT_MS = 2000;
/** A megabyte of text, on a busy machine. */
const SLOW_PROGRAM_MS = 60_000;
/** A draft that has not changed for this long is not being typed. */
const TYPING_PAUSE_MS = 1200;
const TYPING_PATIENCE = 20;

const DIALOG_IN_THE_WAY = held("A dialog is open in the pane.");
const DRAFT_IN_THE_WAY = held("Someone's draft is in the pane's input box. Send or clear it there.");

/** Sends `text` as one message, once, however often it is called for the same request. */
export function sendMessage(typist: Typist, composer: Composer, text: string): Promise<Delivery> {
  const words = inert(text);
  if (words.trim() === "") throw new PanewardError("refused", "The message has no visible text.");
  return enter(typist, composer, {
    pastes: composer.disarm(words),
    echoed: () => typist.logged.some((fact) => fact.type === "user" && holdsMessage(fact.text, words)),
    taken: () => (composer.isQueued?.(typist, words) ? "queued" : undefined),
  });
}

/** Runs one of the program's own commands, such as `/compact`, and resolves once `tookEffect` holds. */
export async function runCommand(
  typist: Typist,
  composer: Composer,
  command: string,
  tookEffect: () => unknown,
): Promise<void> {
  const delivery = await enter(typist, composer, {
    pastes: [inert(command)],
    echoed: () => false,
    taken: () => (tookEffect() ? "delivered" : undefined),
  });
  if (delivery.status === "held") throw new PanewardError("refused", delivery.reason);
}

/** Whether the box has something in it, and no words but those of `texts`, in whatever order. */
export function holdsOnly(typist: Typist, composer: Composer, texts: readonly string[]): boolean {
  const draft = composer.read(typist.screen)?.draft;
  if (!draft || texts.length === 0) return false;
  const ours = gist(texts.join(""));
  // A box in shell mode shows its `!` before whichever row is first in sight.
  const rows = draft
    .replace(/^!/, "")
    .replace(composer.collapsed ?? /^/, "\n")
    .split("\n");
  return rows.every((row) => ours.includes(gist(row)));
}

/** Brings back a draft that was set aside. If a dialog comes between, the draft stays kept for the next try. */
export async function restoreDraft(typist: Typist, composer: Composer, draft: string): Promise<void> {
  const box = () => composer.read(typist.screen);
  if (!(await typist.within(KEYS_IN_FLIGHT_MS, box))) return;
  await composer.restore?.(typist, draft);
  if (box()) typist.keepDraft(null);
}

async function enter(typist: Typist, composer: Composer, entry: Entry): Promise<Delivery> {
  const whole = gist(entry.pastes.join(""));
  let progress = (typist.checkpoint ?? { stage: "aside" }) as Progress;

  const save = (change: Partial<Progress>) => {
    progress = { ...progress, ...change };
    typist.save(progress);
  };
  const box = () => composer.read(typist.screen);
  const blocked = () => typist.reading.state === "waiting" && !box();
  // A message may itself quote what stands for a long paste.
  const shown = (draft: string) =>
    gist(composer.collapsed && !whole.includes(gist(draft)) ? draft.replace(composer.collapsed, "") : draft);
  // A box that is too small shows the end of its text.
  const landed = () => {
    const draft = box()?.draft;
    return !!draft && whole.endsWith(shown(draft));
  };
  const unsent = () => landed() && box()?.draft !== progress.draft;
  const receipt = (): Receipt | undefined => {
    if (entry.echoed()) return "delivered";
    return progress.stage === "submitting" && !unsent() ? entry.taken() : undefined;
  };
  const finish = async (status: Receipt): Promise<Delivery> => {
    if (progress.draft && composer.restore && (await typist.within(KEYS_IN_FLIGHT_MS, () => box()?.draft === ""))) {
      await restoreDraft(typist, composer, progress.draft);
    }
    return { status };
  };

  if (progress.stage !== "aside") {
    // An earlier attempt got as far as pasting. Its last keys may still be on their way.
    await typist.within(KEYS_IN_FLIGHT_MS, () => receipt() || (progress.stage !== "submitting" && landed()));
    const status = receipt();
    if (status) return finish(status);
  }

  const current = await settledBox();
  if (!current) return DIALOG_IN_THE_WAY;

  if (progress.stage === "submitting" && !unsent()) return confirm();
  const complete = progress.stage === "pasting" ? entry.pastes.length === 1 : progress.stage !== "aside";
  if (!(complete && landed())) {
    const obstacle = (current.draft ? await makeRoom(current) : undefined) ?? (await paste());
    if (obstacle) return obstacle;
  }

  save({ stage: "submitting" });
  if (await submit()) return confirm();
  save({ stage: "pasted" });
  return DIALOG_IN_THE_WAY;

  /** Null if a dialog has its place. */
  async function settledBox(): Promise<InputBox | null> {
    await typist.until("the input box", () => box() || blocked());
    return box();
  }

  /** False if a dialog is in the way. A marker also goes stale when the box is redrawn, by a paste or a resize. */
  async function intoBox(type: (marker: string) => Promise<boolean>): Promise<boolean> {
    for (;;) {
      const marker = (await settledBox())?.marker;
      if (marker === undefined) return false;
      if (await type(marker)) return true;
      if (!(await typist.within(KEYS_IN_FLIGHT_MS, () => box()?.marker !== marker))) return false;
    }
  }

  function submit(): Promise<boolean> {
    return intoBox(async (marker) => landed() && typist.pressIfShown(marker, composer.submitKey ?? "Enter"));
  }

  async function makeRoom(full: InputBox): Promise<Delivery | undefined> {
    // The draft that was set aside may have come back by itself.
    if (progress.stage !== "aside" && full.draft !== progress.draft) {
      // Anything but our own words means that a person typed among them, and only they can sort that out.
      if (!whole.includes(shown(full.draft))) return DRAFT_IN_THE_WAY;
      await composer.clear(typist, full);
    } else {
      const resting = composer.setAside && (await restingDraft(typist, box));
      if (!resting) return DRAFT_IN_THE_WAY;
      if (resting.draft === "") return undefined;
      save({ draft: resting.draft });
      typist.keepDraft(resting.draft);
      if (!(await composer.setAside?.(typist, resting))) {
        save({ draft: undefined });
        return DRAFT_IN_THE_WAY;
      }
    }
    await typist.until("the input box to empty", () => box()?.draft === "" || blocked());
    return blocked() ? DIALOG_IN_THE_WAY : undefined;
  }

  async function paste(): Promise<Delivery | undefined> {
    save({ stage: "pasting" });
    for (const piece of entry.pastes) {
      if (!(await intoBox((marker) => typist.pasteIfShown(marker, piece)))) return DIALOG_IN_THE_WAY;
    }
    const mixed = () => !whole.includes(shown(box()?.draft ?? ""));
    await typist.until("the text to show in the input box", () => landed() || blocked() || mixed(), SLOW_PROGRAM_MS);
    // A half-drawn box can look mixed for a moment.
    await typist.within(KEYS_IN_FLIGHT_MS, () => landed() || blocked());
    if (!landed()) return blocked() ? DIALOG_IN_THE_WAY : DRAFT_IN_THE_WAY;
    save({ stage: "pasted" });
    return undefined;
  }

  async function confirm(): Promise<Delivery> {
    const decided = () => receipt() || blocked();
    const askedAgain = () => unsent() && composer.asksAgain?.(typist.screen) && box();
    await typist.until("the program to take the text", () => decided() || askedAgain(), SLOW_PROGRAM_MS);
    const again = !decided() && askedAgain();
    if (again && (await submit())) await typist.until("the program to take the text", decided, SLOW_PROGRAM_MS);
    // Behind a dialog there is no telling whether the text left the box. The next attempt finds out.
    const status = await typist.within(KEYS_IN_FLIGHT_MS, receipt);
    return status ? finish(status) : DIALOG_IN_THE_WAY;
  }
}

/** The box once nobody has typed in it for a moment, so that the rest of a word does not land in our message. */
async function restingDraft(typist: Typist, box: () => InputBox | null): Promise<InputBox | null> {
  for (let attempt = 0; attempt < TYPING_PATIENCE; attempt++) {
    const before = box()?.draft;
    if (!(await typist.within(TYPING_PAUSE_MS, () => box()?.draft !== before))) return box();
  }
  return null;
}

function held(reason: string): Delivery {
  return { status: "held", reason };
}
