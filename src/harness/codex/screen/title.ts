export interface Title {
  /** `asking` is shown while anything waits for an answer, even before its dialog is drawn. */
  activity: "starting" | "ready" | "working" | "asking";
  /** The start of the id of the thread in the pane. */
  threadId: string;
}

const ACTIVITIES: Record<string, Title["activity"]> = {
  Starting: "starting",
  Ready: "ready",
  "Action Required": "asking",
};

/** The launch command sets what the pane's title is made of. It holds nothing that an agent can choose. */
export function readTitle(title: string): Title | null {
  const [, activity, threadId] = /(\w[\w ]*) \| ([\da-f-]{29,36})/.exec(title) ?? [];
  return activity && threadId ? { activity: ACTIVITIES[activity] ?? "working", threadId } : null;
}
