import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";
import { counted } from "../../../core/text.ts";
import { readBox } from "../screen/box.ts";
import { emptyBox, withDraftAside } from "./composer.ts";
import { pressAt } from "./press.ts";

const PRIMED = "esc again to edit";
const BROWSING = "Browsing";
/** Nothing shows that the first message has been reached, except that the highlight stays. */
const STEP_MS = 2000;

/** Goes back through Codex's transcript browser. `currentLog` names the thread's file, which a rewind replaces. */
export function rewind(typist: Typist, turns: number, currentLog: () => string | undefined): Promise<void> {
  const before = currentLog();
  const footer = (): string => typist.screen.lines.findLast(Boolean) ?? "";
  const tooFew = (count: number): PanewardError =>
    new PanewardError("refused", `The conversation has only ${counted(count, "turn")} to rewind.`);

  return withDraftAside(typist, async () => {
    // In Vim mode, the first Esc only leaves insert mode.
    for (let press = 0; press < 3 && !footer().includes(BROWSING); press++) {
      const last = footer();
      await typist.press("Escape");
      await typist.within(
        STEP_MS,
        () => footer() !== last && [PRIMED, BROWSING].some((hint) => footer().includes(hint)),
      );
    }
    if (!footer().includes(BROWSING)) throw tooFew(0);

    for (let reached = 1; reached < turns; reached++) {
      const view = typist.screen.styled.join();
      await pressAt(typist, BROWSING, "Left");
      if (await typist.within(STEP_MS, () => typist.screen.styled.join() !== view)) continue;
      await pressAt(typist, BROWSING, "Escape");
      await typist.until("the input box", () => readBox(typist.screen));
      throw tooFew(reached);
    }

    await pressAt(typist, BROWSING, "Enter");
    // Whether it worked or not, the chosen message comes back into the box.
    await typist.until("the rewind", () => readBox(typist.screen)?.draft);
    const hasRewound = await typist.within(STEP_MS, () => currentLog() !== before);
    const complaint = readBox(typist.screen)?.above.join(" ").split("Failed to edit the selected prompt:").at(-1);
    await emptyBox(typist);
    if (hasRewound) return;
    if (complaint?.includes("steer")) {
      throw new PanewardError(
        "refused",
        `That message steered a running turn, which Codex cannot split. Rewind ${turns + 1} instead.`,
      );
    }
    throw new PanewardError("refused", "Codex could not rewind to that message. Its reason is in the pane.");
  });
}
