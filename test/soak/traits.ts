/** Where the harnesses differ, as their model and a person at their pane see it. */
export interface Traits {
  /** The modes in which it can ask a form and end its turn with no plan. */
  asksIn: string[];
  mostQuestions: number;
  multiSelect: boolean;
  /** On screen while a permission's dialog is. */
  permissionShown: RegExp;
  /** What the model is told when a plan is approved. */
  planApproved: RegExp;
}

export const TRAITS: Record<string, Traits> = {
  "claude-code": {
    asksIn: ["plan", "default"],
    mostQuestions: 4,
    multiSelect: true,
    permissionShown: /esc to cancel/i,
    planApproved: /^User has approved/,
  },
  codex: {
    asksIn: ["plan"],
    mostQuestions: 3,
    multiSelect: false,
    permissionShown: /to confirm/,
    planApproved: /^Implement the plan/,
  },
  opencode: {
    asksIn: ["default"],
    mostQuestions: 4,
    multiSelect: true,
    permissionShown: /Allow once/,
    planApproved: /plan is approved/i,
  },
};
