import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";
import type { PermissionMode } from "../../../core/session.ts";
import { runCommand } from "../../shared/composer.ts";
import { type Access, PRESETS } from "../modes.ts";
import { type Box, hasStatusLine, inPlanMode, readBox } from "../screen/box.ts";
import { type Menu, readMenu } from "../screen/menu.ts";
import { readTitle } from "../screen/title.ts";
import { composer, withDraftAside } from "./composer.ts";
import { pressAt } from "./press.ts";

const MENU = "Update Model Permissions";
const CONFIRM_FULL_ACCESS = "1. Yes, continue anyway";
const ATTEMPTS = 4;
const TOGGLE_MS = 300;
const MENU_MS = 1500;
/** A user may have turned the status line off. */
const STATUS_LINE_MS = 5000;
/** MCP servers can be slow to start. */
const START_MS = 90_000;

/**
 * No flag sets plan mode, and a resumed thread comes back in the mode that it was left in. Codex drops Shift+Tab
 * while it starts its MCP servers, which may begin just after it first reads as ready.
 */
async function setPlanMode(typist: Typist, on: boolean): Promise<void> {
  const readyBox = (): Box | null =>
    readTitle(typist.screen.title)?.activity === "ready" ? readBox(typist.screen) : null;
  const isSet = (box = readyBox()): boolean => box !== null && inPlanMode(box) === on;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (isSet(await typist.until("Codex to be ready", readyBox, START_MS))) return;
    await typist.press("BTab");
    if (await typist.within(TOGGLE_MS, isSet)) return;
    await flushKeys(typist);
  }
  throw new PanewardError("failed", `Codex did not turn plan mode ${on ? "on" : "off"}.`);
}

/** A resumed thread reads as ready a moment before it shows its mode, which comes with the status line. */
export async function setFirstMode(typist: Typist, planning: boolean): Promise<void> {
  await typist.within(STATUS_LINE_MS, () => {
    const box = readBox(typist.screen);
    return box && hasStatusLine(box);
  });
  await setPlanMode(typist, planning);
}

/** Keys are handled in order, so once a dot has come and gone, no earlier key can still take effect. */
async function flushKeys(typist: Typist): Promise<void> {
  const draft = (): string | undefined => readBox(typist.screen)?.draft;
  const before = (await typist.until("the input box", () => readBox(typist.screen))).draft;
  await typist.paste(".");
  await typist.until("a key to show", () => ![undefined, before].includes(draft()));
  await typist.press("BSpace");
  await typist.until("a key to show", () => draft() === before);
}

/**
 * Codex echoes each change of settings back to its TUI, where a late echo undoes a newer change. So each is awaited
 * in the log, and the quick key comes before the slow menu.
 */
export async function leavePlanMode(typist: Typist, access: Access): Promise<void> {
  const loggedMode = (): PermissionMode | undefined =>
    typist.logged.flatMap((fact) => (fact.type === "settings" && fact.permissionMode) || []).at(-1);
  await setPlanMode(typist, false);
  await typist.until("plan mode to end", () => (loggedMode() ?? "plan") !== "plan");
  await setAccess(typist, access);
  await typist.until("the permissions to change", () => loggedMode() === access);
}

/** Through `/permissions`, whose choice lasts for this run only. */
function setAccess(typist: Typist, access: Access): Promise<void> {
  const { label } = PRESETS[access];
  const shows = (text: string): boolean =>
    !readBox(typist.screen) && typist.screen.lines.some((line) => line.includes(text));
  return withDraftAside(typist, async () => {
    const menu = (): Menu | null => (shows(MENU) ? readMenu(typist.screen.lines) : null);
    // An echo that arrives while the menu is being prepared cancels it.
    for (let attempt = 1; attempt <= ATTEMPTS && !menu(); attempt++) {
      typist.save(null);
      await runCommand(typist, composer, "/permissions ", () => true);
      await typist.within(attempt * MENU_MS, menu);
    }
    const { options } = await typist.until("the menu of permissions", menu);
    const option = options.find((option) => option.label.startsWith(label));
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
