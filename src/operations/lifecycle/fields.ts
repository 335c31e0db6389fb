import { launchFields } from "../sessions/launching.ts";

const { name, model, effort, permissionMode } = launchFields;

/** What may be chosen anew when a conversation is taken up. */
export const reopenFields = { name, model, effort, permissionMode };
