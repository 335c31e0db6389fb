import type { Goal, Unattended } from "../../src/core/unattended.ts";

export const aRun = (more: Partial<Unattended> = {}): Unattended => ({
  force: true,
  goal: null,
  maxContinues: 5,
  continues: 0,
  recoveries: 0,
  budgetUsd: null,
  startedAt: 0,
  deadline: null,
  judged: 0,
  ending: null,
  over: false,
  ...more,
});

export const aGoal = (more: Partial<Goal> = {}): Goal => ({
  text: "Make the tests pass",
  mode: "verifier",
  promise: "DONE",
  required: [],
  added: ["npm test"],
  unconfirmed: [],
  fingerprint: null,
  inspection: null,
  unchanged: 0,
  ...more,
});
