import * as z from "zod/mini";
import type { Prompt } from "../../core/prompt.ts";
import { PERMISSION_MODES, SESSION_STATES, type Session } from "../../core/session.ts";

/** A session as callers see it. Output schemas are built on first use, since the shell never needs them. */
export const sessionSchema = z.lazy(() => z.object(sessionShape()));

export const sessionShape = () => {
  const text = z.nullable(z.string());

  const promptSchema = z.looseObject({
    id: z.string(),
    kind: z.enum(["question", "plan", "permission", "dialog"]),
    audience: z.enum(["person", "orchestrator", "paneward"]),
  }) as unknown as z.ZodMiniType<Prompt>;

  return {
    id: z.string(),
    name: z.string(),
    state: z.enum(SESSION_STATES),
    reason: text,
    title: z.string(),
    harness: z.string(),
    model: text,
    effort: text,
    permissionMode: z.enum(PERMISSION_MODES),
    cwd: z.string(),
    project: z.string(),
    conversationId: text,
    prompt: z.nullable(promptSchema),
    tasks: z.array(z.object({ title: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
    background: text,
    pausedUntil: text,
    pane: z.nullable(z.object({ socket: z.string(), id: z.string(), pid: z.number() })),
    watcherPid: z.nullable(z.number()),
    worktree: z.nullable(z.object({ path: z.string(), branch: z.string(), state: z.string() })),
    createdAt: z.string(),
    updatedAt: z.string(),
  };
};

export type SessionView = z.output<typeof sessionSchema>;

export function viewOf(session: Session): SessionView {
  const { id, name, state, reason, title, harness, model, effort, permissionMode, cwd, project } = session;
  const { conversationId, prompt, tasks, background, pausedUntil, pane, watcherPid, worktree } = session;
  return {
    ...{ id, name, state, reason, title, harness, model, effort, permissionMode, cwd, project },
    ...{ conversationId, prompt, tasks, background, watcherPid },
    pausedUntil: pausedUntil === null ? null : new Date(pausedUntil).toISOString(),
    pane: pane && { socket: pane.socket, id: pane.id, pid: pane.pid },
    worktree: worktree && { path: worktree.path, branch: worktree.branch, state: worktree.state },
    createdAt: new Date(session.createdAt).toISOString(),
    updatedAt: new Date(session.updatedAt).toISOString(),
  };
}

/** Such as `codex · gpt-6 · high effort · plan mode`. */
export function agentLine({ harness, model, effort, permissionMode }: SessionView): string {
  return [harness, model, effort && `${effort} effort`, `${permissionMode} mode`].filter(Boolean).join(" · ");
}
