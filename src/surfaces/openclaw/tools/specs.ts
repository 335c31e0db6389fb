import * as z from "zod/mini";
import { described, optional } from "../../../core/schema.ts";
// The host wants each tool's schema at once, so these verbs are not loaded through the catalog.
import compact from "../../../operations/lifecycle/compact.ts";
import review from "../../../operations/lifecycle/review.ts";
import rewind from "../../../operations/lifecycle/rewind.ts";
import stats from "../../../operations/lifecycle/stats.ts";
import suspend from "../../../operations/lifecycle/suspend.ts";
import approve from "../../../operations/sessions/approve.ts";
import escalate from "../../../operations/sessions/escalate.ts";
import interrupt from "../../../operations/sessions/interrupt.ts";
import launch from "../../../operations/sessions/launch.ts";
import list from "../../../operations/sessions/list.ts";
import output from "../../../operations/sessions/output.ts";
import reject from "../../../operations/sessions/reject.ts";
import reply from "../../../operations/sessions/reply.ts";
import send from "../../../operations/sessions/send.ts";
import status from "../../../operations/sessions/status.ts";
import stop from "../../../operations/sessions/stop.ts";
import goalEdit from "../../../operations/unattended/goal/edit.ts";
import goalList from "../../../operations/unattended/goal/list.ts";
import goalStart from "../../../operations/unattended/goal/start.ts";
import goalStatus from "../../../operations/unattended/goal/status.ts";
import goalStop from "../../../operations/unattended/goal/stop.ts";
import cleanup from "../../../operations/worktree/cleanup.ts";
import diff from "../../../operations/worktree/diff.ts";
import discard from "../../../operations/worktree/discard.ts";
import merge from "../../../operations/worktree/merge.ts";
import policy from "../../../operations/worktree/policy.ts";
import pr from "../../../operations/worktree/pr.ts";
import worktrees from "../../../operations/worktree/worktrees.ts";
import type { ToolSpec } from "./parameters.ts";

const LAUNCH_NAMES = {
  worktree: "worktree_strategy",
  base: "worktree_base_branch",
  // A callback carries the operator's token, so a model may not say where it goes.
  callback: null,
};

const SESSION_ACTIONS = { compact, review, rewind, interrupt, suspend };

export const TOOLS: ToolSpec[] = [
  {
    name: "agent_launch",
    description:
      "Start a coding agent (Claude Code, Codex, OpenCode or an ACP agent) on a task in the background. It reports to this chat by itself, and you are woken when it needs you, so do not poll. result.session.id is its ocaSessionId. To go on with a session, use agent_respond instead.",
    verbs: { launch },
    names: {
      ...LAUNCH_NAMES,
      task: "prompt",
      resume: "resume_session_id",
      fork: "fork_session",
      rewind: "rewind_turns",
    },
    sessionless: ["launch"],
  },
  {
    name: "agent_respond",
    description:
      "Continue a coding session: send a follow-up, answer its question, ask for changes to its plan, or approve or reject what was put to you. A suspended session resumes.",
    verbs: { reply, send, approve, reject },
    switches: {
      approve: optional("Approve the waiting plan. Give no message with it.", z.boolean()),
      reject: optional("Turn the waiting prompt down; the agent stops. Give no message with it.", z.boolean()),
    },
    choose: (given) => (given.reject ? "reject" : given.approve ? "approve" : given.interrupt ? "send" : "reply"),
    names: { text: "message", always: null, choice: null },
    whenWoken: true,
  },
  {
    name: "agent_sessions",
    description: "List the coding sessions and what each waits on; with ocaSessionId, show that one in full.",
    verbs: { list, status },
    choose: (given) => (given.ocaSessionId === undefined ? "list" : "status"),
    sessionless: ["list"],
    whenWoken: true,
  },
  {
    name: "agent_output",
    description: "Read what a coding session's agent has said.",
    verbs: { output },
    whenWoken: true,
  },
  {
    name: "agent_kill",
    description: "Stop a coding session. Its conversation and its work are kept.",
    verbs: { stop },
  },
  {
    name: "agent_escalate",
    description: "Hand a plan or a finished branch that you were asked to review to the user, with your reason.",
    verbs: { escalate },
    whenWoken: true,
  },
  {
    name: "agent_session_action",
    description:
      "Act on a coding session: compact its conversation, have it review changes, drop its latest turns, interrupt its turn, or suspend it.",
    verbs: SESSION_ACTIONS,
    switches: { action: described("What to do.", z.enum(Object.keys(SESSION_ACTIONS))) },
    choose: (given) => String(given.action),
    names: { turns: "rewind_turns", fork: "fork_session" },
  },
  {
    name: "agent_stats",
    description: "Show the coding sessions' tokens, cost and usage limits.",
    verbs: { stats },
    sessionless: ["stats"],
  },
  {
    name: "agent_merge",
    description:
      "Merge a finished session's branch into its base, where the repository's policy lets you. Review it first.",
    verbs: { merge },
    names: { method: "strategy", squash: null },
    whenWoken: true,
  },
  {
    name: "agent_pr",
    description: "Open a pull request for a session's branch, or bring the open one up to date.",
    verbs: { pr },
    whenWoken: true,
  },
  {
    name: "agent_worktree_status",
    description: "Show the state of the sessions' worktrees; with diff, one session's commits and patch.",
    verbs: { worktrees, diff },
    switches: { diff: optional("Show the changes of the session named by ocaSessionId.", z.boolean()) },
    choose: (given) => (given.diff ? "diff" : "worktrees"),
    sessionless: ["worktrees"],
    whenWoken: true,
  },
  {
    name: "agent_worktree_cleanup",
    description: "Preview or remove the worktrees whose work has landed. Nothing that holds other work is removed.",
    verbs: { cleanup, discard },
    switches: {
      dismiss_session: optional("Ask the user to discard the work of the session named by ocaSessionId.", z.boolean()),
    },
    choose: (given) => (given.dismiss_session ? "discard" : "cleanup"),
    names: { undo: null, changes: null },
    sessionless: ["cleanup"],
  },
  {
    name: "agent_repo_policy",
    description: "Show, set or reset a repository's policy on merges and pull requests.",
    verbs: { policy },
    sessionless: ["policy"],
  },
  {
    name: "agent_goal",
    description:
      "Run a coding agent in a loop until its checks pass (verifier) or it says that it is done (ralph); or show, change or stop such a goal.",
    verbs: {
      "goal start": goalStart,
      "goal status": goalStatus,
      "goal list": goalList,
      "goal edit": goalEdit,
      "goal stop": goalStop,
    },
    switches: {
      action: described("With no ocaSessionId, status shows every goal.", z.enum(["start", "status", "edit", "stop"])),
    },
    choose: ({ action, ocaSessionId }) =>
      action === "status" && ocaSessionId === undefined ? "goal list" : `goal ${action}`,
    names: {
      ...LAUNCH_NAMES,
      task: "goal",
      verify: "verifier_commands",
      mode: "goal_mode",
      promise: "completion_promise",
      drop: null,
    },
    sessionless: ["goal start", "goal list"],
  },
];
