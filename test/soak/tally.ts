export const FAULTS = {
  wrongAnswer: "Wrong answers",
  approval: "Approvals nobody gave",
  lost: "Messages lost or changed",
  doubled: "Messages doubled",
  missed: "Prompts missed or misread",
  repeated: "Prompts announced twice, or made up",
  draft: "Drafts lost, or sent unasked",
  request: "Requests unconfirmed or refused without cause",
  stuck: "Sessions stuck",
  stray: "Stray processes, panes or worktrees",
  rig: "Errors of the soak itself",
};

export const INTERACTIONS = {
  message: "Messages",
  form: "Forms answered",
  permission: "Permissions answered",
  plan: "Plans answered",
  drafted: "Drafts typed",
};

const CIRCUMSTANCES = {
  session: "Sessions",
  byHand: "Answers given in the pane",
  resize: "Resizes",
  scroll: "Scrolls",
  kill: "Watchers killed",
  cutOff: "Answers reported unconfirmed after a kill",
};

export type FaultKind = keyof typeof FAULTS;
type Counted = FaultKind | keyof typeof INTERACTIONS | keyof typeof CIRCUMSTANCES;

export class Fault extends Error {
  readonly kind: FaultKind;

  constructor(kind: FaultKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function demand(holds: unknown, kind: FaultKind, message: string) {
  if (!holds) throw new Fault(kind, message);
}

/** What happened in one run. */
export class Tally {
  readonly counts: Partial<Record<Counted, number>> = {};
  /** One for each fault, with all that is needed to understand and replay it. */
  readonly reports: string[] = [];

  add(what: Counted) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  fail(thrown: Error, circumstances: string) {
    const kind = thrown instanceof Fault ? thrown.kind : "rig";
    this.add(kind);
    this.reports.push(`✗ ${FAULTS[kind]}: ${kind === "rig" ? thrown.stack : thrown.message}\n${circumstances}`);
  }

  get interactions() {
    return Object.keys(INTERACTIONS).reduce((sum, what) => sum + (this.counts[what] ?? 0), 0);
  }
}

/** A Markdown table with a column for each run. */
export function tableOf(tallies: Map<string, Tally>) {
  const row = (label: string, count: (tally: Tally) => number) => {
    const counts = [...tallies.values()].map(count);
    return [label, ...counts, counts.reduce((sum, one) => sum + one, 0)];
  };
  const rowsOf = (labels: Record<string, string>) =>
    Object.entries(labels).map(([what, label]) => row(label, (tally) => tally.counts[what] ?? 0));
  const head = ["", ...tallies.keys(), "All"];
  return [
    head,
    head.map(() => "---"),
    row("**Interactions**", (tally) => tally.interactions),
    ...rowsOf({ ...INTERACTIONS, ...CIRCUMSTANCES }),
    row("**Failures**", (tally) => tally.reports.length),
    ...rowsOf(FAULTS),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
