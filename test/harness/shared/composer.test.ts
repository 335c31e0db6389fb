import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runCommand, sendMessage } from "../../../src/harness/shared/composer.ts";

class Killed extends Error {}

/** A TUI in the abstract. It takes keys late, and a dialog takes them in the box's place. */
class Tui {
  box = "";
  stash = "";
  dialog = false;
  dialogKeys = [];
  submitted = [];
  #inFlight = [];

  type(key) {
    this.#inFlight.push(key);
  }

  /** Handles one key, if there is one. */
  step() {
    const key = this.#inFlight.shift();
    if (key === undefined) return false;
    if (this.dialog) this.dialogKeys.push(key);
    else if (key.paste) this.box += key.paste;
    else if (key === "clear") this.box = "";
    else if (key === "stash") [this.stash, this.box] = [this.box, ""];
    else if (this.box) [this.submitted[this.submitted.length], this.box, this.stash] = [this.box, this.stash, ""];
    return true;
  }

  openDialog() {
    while (this.step());
    this.dialog = true;
  }
}

const composer = {
  read: ({ box, dialog }) => (dialog ? null : { draft: box, marker: ">" }),
  disarm: (text) => text.split(/(?<=\n)/),
  clear: (typist) => typist.pressIfShown(">", "clear"),
  setAside: (typist) => typist.pressIfShown(">", "stash"),
};

/** `happen` runs before and after each thing that the typist does. */
function typistAt(tui, happen = () => {}) {
  const guarded = async (key) => {
    happen();
    const shown = !tui.dialog;
    if (shown) tui.type(key);
    happen();
    return shown;
  };
  const typist = {
    checkpoint: null,
    screen: tui,
    get reading() {
      return { state: tui.dialog ? "waiting" : "idle" };
    },
    get logged() {
      return tui.submitted.map((text) => ({ type: "user", text }));
    },
    pressIfShown: (_, key) => guarded(key),
    pasteIfShown: (_, paste) => guarded({ paste }),
    keepDraft() {},
    save(checkpoint) {
      happen();
      typist.checkpoint = checkpoint;
      happen();
    },
    async within(_, check) {
      happen();
      while (!check() && tui.step());
      return check() || undefined;
    },
    async until(what, check) {
      const result = await typist.within(0, check);
      if (!result) throw new Error(`Waited in vain for ${what}.`);
      return result;
    },
  };
  return typist;
}

test("whenever the watcher dies or a dialog opens, the message arrives once, alone, and answers nothing", async () => {
  const mishaps = fc.array(fc.tuple(fc.nat(24), fc.constantFrom("kill", "dialog")), { maxLength: 4 });
  const texts = fc.constantFrom("yes", "first\nsecond\nthird", "again\nagain\nagain");
  const scenario = fc.asyncProperty(texts, fc.constantFrom("", "a draft"), mishaps, async (text, draft, planned) => {
    const tui = new Tui();
    tui.box = draft;
    let moment = 0;
    const typist = typistAt(tui, () => {
      const now = moment++;
      const due = planned.filter(([at]) => at === now).map(([, what]) => what);
      if (due.includes("dialog")) tui.openDialog();
      if (due.includes("kill")) throw new Killed();
    });

    let delivery = null;
    for (let attempt = 0; attempt <= planned.length && delivery?.status !== "delivered"; attempt++) {
      tui.dialog = false;
      delivery = await sendMessage(typist, composer, text).catch((error) => {
        if (!(error instanceof Killed)) throw error;
      });
    }
    while (tui.step());
    expect(delivery).toEqual({ status: "delivered" });
    expect(tui).toMatchObject({ submitted: [text], box: draft, dialogKeys: [] });
  });
  await fc.assert(scenario, { seed: 7, numRuns: 3000 });
});

test("a draft that cannot be set aside holds the message, and is left alone", async () => {
  const tui = Object.assign(new Tui(), { box: "half a thought" });
  const delivery = await sendMessage(typistAt(tui), { ...composer, setAside: undefined }, "hello");
  expect(delivery).toEqual({ status: "held", reason: expect.stringContaining("draft") });
  expect(tui.step()).toBe(false);
});

test("words that a person types into the message are neither sent nor erased", async () => {
  const tui = new Tui();
  const typist = typistAt(tui);
  const paste = typist.pasteIfShown;
  typist.pasteIfShown = (marker, text) => paste(marker, `${text} and mine`);
  for (const _ of [1, 2]) expect((await sendMessage(typist, composer, "hello")).status).toBe("held");
  expect(tui).toMatchObject({ box: "hello and mine", submitted: [] });
});

test.each(["ok", "👍"])("a person's own words do not pass for the message %s, which a dialog held up", async (text) => {
  const tui = new Tui();
  const typist = typistAt(tui, () => typist.checkpoint?.stage === "pasting" && tui.openDialog());
  expect((await sendMessage(typist, composer, text)).status).toBe("held");
  Object.assign(tui, { dialog: false, submitted: ["look at the book"] });
  const next = Object.assign(typistAt(tui), { checkpoint: typist.checkpoint });
  expect(await sendMessage(next, composer, text)).toEqual({ status: "delivered" });
  expect(tui.submitted).toEqual(["look at the book", text]);
});

test("a box that is redrawn between two keys is not taken for a dialog", async () => {
  const tui = new Tui();
  const typist = typistAt(tui);
  const shifting = { ...composer, read: ({ box }) => ({ draft: box, marker: `>${box}` }) };
  const paste = typist.pasteIfShown;
  typist.pasteIfShown = (marker, text) => {
    tui.step();
    return marker === `>${tui.box}` && paste(marker, text);
  };
  expect(await sendMessage(typist, shifting, "one\ntwo")).toEqual({ status: "delivered" });
  expect(tui.submitted).toEqual(["one\ntwo"]);
});

test("a message without visible text is refused", () => {
  expect(() => sendMessage(typistAt(new Tui()), composer, " \u200b\x07\n")).toThrow("no visible text");
});

test("a command is refused while a dialog is up", async () => {
  const tui = Object.assign(new Tui(), { dialog: true });
  await expect(runCommand(typistAt(tui), composer, "/compact", () => true)).rejects.toMatchObject({ code: "refused" });
});
