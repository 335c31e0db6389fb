import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";
import { runCommand } from "../../shared/composer.ts";
import { type Access, PRESETS } from "../modes.ts";
import { inPlanMode, readBox } from "../screen/box.ts";
import { readMenu } from "../screen/menu.ts";
import { composer, withDraftAside } from "./composer.ts";
import { pressAt } from "./press.ts";

const MENU = "Update Model Permissions";
const CONFIRM_FULL_ACCESS = "1. Yes, continue anyway";

/** No flag sets plan mode, and a resumed thread comes back in the mode that it was left in. */
export async function setPlanMode(typist: Typist, on: boolean): Promise<void> {
  const box = await typist.until("the input box", () => readBox(typist.screen));
  if (inPlanMode(box) === on) return;
  await typist.press("BTab");
  await typist.until(`plan mode to go ${on ? "on" : "off"}`, () => {
    const after = readBox(typist.screen);
    return after && inPlanMode(after) === on;
  });
}

/** Through `/permissions`, whose choice lasts for this run only. */
export function setAccess(typist: Typist, access: Access): Promise<void> {
  const { label } = PRESETS[access];
  const shows = (text: string): boolean =>
    !readBox(typist.screen) && typist.screen.lines.some((line) => line.includes(text));
  return withDraftAside(typist, async () => {
    await runCommand(typist, composer, "/permissions ", () => shows(MENU) && readMenu(typist.screen.lines));
    const option = readMenu(typist.screen.lines)?.options.find((option) => option.label.startsWith(label));
    await pressAt(typist, MENU, option ? String(option.number) : "Escape");
    if (!option) throw new PanewardError("failed", `Codex does not offer "${label}" here, so the work was not begun.`);
    if (access === "bypassPermissions") {
      await typist.until("the warning about full access", () => shows(CONFIRM_FULL_ACCESS) || readBox(typist.screen));
      await typist.pressIfShown(CONFIRM_FULL_ACCESS, "1");
    }
    await typist.until(`Codex to switch to "${label}"`, () =>
      readBox(typist.screen)
        ?.above.findLast((line) => line.startsWith("• Permission"))
        ?.includes(label),
    );
  });
}
