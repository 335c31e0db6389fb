import { PanewardError } from "../../core/errors.ts";
import type { Delivery, Typist } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { inert } from "../../core/typed-text.ts";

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
  /** How often the log had told the same words before these were pasted. */
  echoes: number;
}

interface Entry {
  pastes: string[];
  /** How often the log has told these words during this request. */
  echoes(): number;
  /** Any other proof that the program took them. */
  taken(): Receipt | undefined;
}

type Receipt = Exclude<Delivery["status"], "held">;

/** How long keys that were pressed may take to show, before they count as lost. */
const KEYS_IN_FLIGHT_MS = 2000;
/** A draft that has not changed for this long is not being typed. */
const TYPING_PAUSE_MS = 600;
const TYPING_PATIENCE = 10;

const DIALOG_IN_THE_WAY = held("A dialog is open in the pane.");
const DRAFT_IN_THE_WAY = held("Someone's draft is in the pane's input box. Send or clear it there.");

/** Sends `text` as one message, once, however often it is called for the same request. */
export function sendMessage(typist: Typist, composer: Composer, text: string): Promise<Delivery> {
  const words = inert(text);
  if (words.trim() === "") throw new PanewardError("refused", "The message has no visible text.");
  const wanted = gist(words);
  return enter(typist, composer, {
    pastes: composer.disarm(words),
    echoes: () => typist.logged.filter((fact) => fact.type === "user" && gist(fact.text).includes(wanted)).length,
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
    echoes: () => 0,
    taken: () => (tookEffect() ? "delivered" : undefined),
  });
  if (delivery.status === "held") throw new PanewardError("refused", delivery.reason);
}

async function enter(typist: Typist, composer: Composer, entry: Entry): Promise<Delivery> {
  const whole = gist(entry.pastes.join(""));
  let progress = (typist.checkpoint ?? { stage: "aside", echoes: 0 }) as Progress;

  const save = (change: Partial<Progress>) => {
    progress = { ...progress, ...change };
    typist.save(progress);
  };
  const box = () => (typist.reading.state === "waiting" ? null : composer.read(typist.screen));
  const blocked = () => typist.reading.state === "waiting";
  const shown = (draft: string) => gist(composer.collapsed ? draft.replace(composer.collapsed, "") : draft);
  // A box that is too small shows the end of its text.
  const landed = () => {
    const draft = box()?.draft;
    return !!draft && whole.endsWith(shown(draft));
  };
  const receipt = (): Receipt | undefined => {
    if (entry.echoes() > progress.echoes) return landed() && box()?.draft !== progress.draft ? undefined : "delivered";
    return progress.stage === "submitting" && !landed() ? entry.taken() : undefined;
  };
  const finish = async (status: Receipt): Promise<Delivery> => {
    if (progress.draft && composer.restore && (await typist.within(KEYS_IN_FLIGHT_MS, () => box()?.draft === ""))) {
      await composer.restore(typist, progress.draft);
    }
    return { status };
  };

  if (progress.stage !== "aside") {
    // An earlier attempt got as far as pasting. Its last keys may still be on their way.
    await typist.within(KEYS_IN_FLIGHT_MS, () => receipt() || (progress.stage !== "submitting" && landed()));
    const status = receipt();
    if (status) return finish(status);
  }

  await typist.until("the input box", () => box() || blocked());
  let current = box();
  if (!current) return DIALOG_IN_THE_WAY;

  if (progress.stage === "submitting" && !landed()) return confirm();
  const complete = progress.stage === "pasting" ? entry.pastes.length === 1 : progress.stage !== "aside";
  if (!(complete && landed())) {
    const obstacle = (current.draft ? await makeRoom(current) : undefined) ?? (await paste());
    if (obstacle) return obstacle;
  }

  current = box();
  if (!current) return DIALOG_IN_THE_WAY;
  save({ stage: "submitting" });
  if (await typist.pressIfShown(current.marker, "Enter")) return confirm();
  save({ stage: "pasted" });
  return DIALOG_IN_THE_WAY;

  async function makeRoom(full: InputBox): Promise<Delivery | undefined> {
    if (progress.stage !== "aside") {
      // Anything but our own words means that a person typed among them, and only they can sort that out.
      if (!whole.includes(shown(full.draft))) return DRAFT_IN_THE_WAY;
      await composer.clear(typist, full);
    } else {
      const resting = composer.setAside && (await restingDraft(typist, box));
      if (!resting) return DRAFT_IN_THE_WAY;
      if (resting.draft === "") return undefined;
      save({ draft: resting.draft });
      if (!(await composer.setAside?.(typist, resting))) {
        save({ draft: undefined });
        return DRAFT_IN_THE_WAY;
      }
    }
    await typist.until("the input box to empty", () => box()?.draft === "" || blocked());
    return blocked() ? DIALOG_IN_THE_WAY : undefined;
  }

  async function paste(): Promise<Delivery | undefined> {
    save({ stage: "pasting", echoes: entry.echoes() });
    for (const piece of entry.pastes) {
      if (blocked()) return DIALOG_IN_THE_WAY;
      await typist.paste(piece);
    }
    const mixed = () => !whole.includes(shown(box()?.draft ?? ""));
    await typist.until("the text to show in the input box", () => landed() || blocked() || mixed(), 60_000);
    // A half-drawn box can look mixed for a moment.
    await typist.within(KEYS_IN_FLIGHT_MS, () => landed() || blocked());
    if (!landed()) return blocked() ? DIALOG_IN_THE_WAY : DRAFT_IN_THE_WAY;
    save({ stage: "pasted" });
    return undefined;
  }

  async function confirm(): Promise<Delivery> {
    await typist.until("the program to take the text", () => receipt() || blocked(), 60_000);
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

/** Letters, digits and punctuation: all that survives a TUI's wrapping and a terminal's idea of emoji. */
function gist(text: string): string {
  return text.normalize("NFC").replace(/[^\p{L}\p{N}\p{P}]+/gu, "");
}

function held(reason: string): Delivery {
  return { status: "held", reason };
}
