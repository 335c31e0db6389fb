import type { CatalogEntry } from "../operation.ts";

const group = "Unattended runs";

export const unattendedVerbs: CatalogEntry[] = [
  {
    name: "goal start",
    summary: "Start an agent that works until its checks pass, or it keeps its promise.",
    group,
    load: () => import("../unattended/goal/start.ts"),
  },
  {
    name: "goal status",
    summary: "Show how far a goal has got, and why it stopped.",
    group,
    readOnly: true,
    load: () => import("../unattended/goal/status.ts"),
  },
  {
    name: "goal list",
    summary: "List recent goals.",
    group,
    readOnly: true,
    load: () => import("../unattended/goal/list.ts"),
  },
  {
    name: "goal edit",
    summary: "Change a goal's text, checks or limits, or take up one that has stopped.",
    group,
    load: () => import("../unattended/goal/edit.ts"),
  },
  {
    name: "goal confirm",
    summary: "Allow the checks that a model added to a goal.",
    group,
    load: () => import("../unattended/goal/confirm.ts"),
  },
  {
    name: "goal stop",
    summary: "Stop a goal, keeping its work and its conversation.",
    group,
    load: () => import("../unattended/goal/stop.ts"),
  },
  {
    name: "digest",
    summary: "Say what has happened and what needs you, now or on a schedule.",
    group,
    load: () => import("../unattended/digest/digest.ts"),
  },
  {
    name: "tick",
    summary: "Revive watchers and runs, retry deliveries, remind and prune.",
    group,
    load: () => import("../unattended/tick/tick.ts"),
  },
  {
    name: "inspect-goal",
    summary: "Run a goal's checks after a turn.",
    group,
    only: "errand",
    load: () => import("../unattended/goal/inspect.ts"),
  },
  {
    name: "carry-on",
    summary: "Resume a run after a stall or a reboot.",
    group,
    only: "errand",
    load: () => import("../unattended/carry-on.ts"),
  },
  {
    name: "send-digest",
    summary: "Add a session's next digest to its journal.",
    group,
    only: "errand",
    load: () => import("../unattended/digest/send.ts"),
  },
];
