import { expect, test } from "vitest";
import { DialogHand } from "../../../src/harness/claude-code/dialog-hand.ts";
import { fillForm } from "../../../src/harness/claude-code/form.ts";
import { readMoment } from "../../../src/harness/claude-code/reading.ts";
import { PaneTypist } from "../../../src/watcher/typist.ts";
import { moment, screenOf } from "./recording.ts";

test("no key is pressed while the next question's tab stands above the last question's rows", async () => {
  const { screen: first, known } = moment("question 100x30");
  const second = moment("second question 100x30").screen;
  const moved = screenOf(first.lines.map((line) => line.replace("❯ 1.", "  1.").replace(/^ {4}2\./, "  ❯ 2.")));
  const rowsOf = ({ lines }) => lines.findLastIndex((line) => /^[ ❯]+1\. /.test(line));
  const onSecondRow = screenOf([...first.styled.slice(0, rowsOf(first)), ...moved.lines.slice(rowsOf(first))]);
  const torn = screenOf([...second.styled.slice(0, rowsOf(second)), ...moved.lines.slice(rowsOf(first))]);

  let screen = first;
  const show = (next) => {
    screen = next;
    typist.notify();
  };
  const keys = [];
  const effects = [
    () => show(onSecondRow),
    () => {
      show(torn);
      setImmediate(() => show(second));
    },
    () => typist.abort("Far enough."),
  ];
  const pressIfShown = async (_marker: string, key: string) => {
    effects[keys.push(key) - 1]();
    return true;
  };
  const typist = new PaneTypist({
    keyboard: { pressIfShown },
    sight: () => ({ screen, reading: readMoment(screen, known) }),
  });

  const { key, prompt } = typist.reading;
  const filling = fillForm(new DialogHand(typist, key, () => 0), prompt.questions, [{ picks: [1] }, { picks: [0] }]);
  await expect(filling).rejects.toThrow("Far enough.");
  expect(keys).toEqual(["Down", "Enter", "Space"]);
});
