import type { PermissionMode } from "../../core/session.ts";

/** What an agent may do unasked. To Codex, plan mode is a switch of its own on top of that. */
export type Access = Exclude<PermissionMode, "plan">;

interface Preset {
  /** Its name in the `/permissions` menu. */
  label: string;
  sandbox: string;
  approval: string;
  reviewer: string;
}

export const PRESETS: Record<Access, Preset> = {
  default: { label: "Read Only", sandbox: "read-only", approval: "on-request", reviewer: "user" },
  acceptEdits: { label: "Ask for approval", sandbox: "workspace-write", approval: "on-request", reviewer: "user" },
  auto: { label: "Approve for me", sandbox: "workspace-write", approval: "on-request", reviewer: "auto_review" },
  bypassPermissions: { label: "Full Access", sandbox: "danger-full-access", approval: "never", reviewer: "user" },
};

/** Plan mode is only an instruction to the model, so the sandbox is what keeps a planner from writing. */
export function accessFor(mode: PermissionMode): Access {
  return mode === "plan" ? "default" : mode;
}
