import * as z from "zod/mini";
import { chatSettings } from "./chat.ts";
import { sessionSettings } from "./sessions.ts";
import { unattendedSettings } from "./unattended.ts";
import { worktreeSettings } from "./worktree.ts";

/** The one schema behind the config file, the plugin manifest and the settings page. Built on first use. */
export const settingsSchema = z.lazy(() =>
  z.strictObject({
    ...sessionSettings(),
    ...worktreeSettings(),
    ...unattendedSettings(),
    ...chatSettings(),
  }),
);

export type Settings = z.output<typeof settingsSchema>;
