import { describe, expect, test } from "vitest";
import { Lookout } from "../../../src/harness/claude-code/lookout.ts";
import { LOG_LAG_MS } from "../../../src/harness/claude-code/reading.ts";
import { moment } from "./recording.ts";

const LATER = 60_000;

/** A lookout that has had a plan up for long. Unless a look says otherwise, the files have not changed since. */
function afterPlan() {
  const { screen, known } = moment("plan 100x30");
  const lookout = new Lookout();
  expect(lookout.look(screen, known).prompt.kind).toBe("plan");
  return (name: string, ms: number, change = {}) =>
    lookout.look(moment(name).screen, { ...known, now: known.now + LATER + ms, ...change });
}

const logOf = (name: string) => ({ pending: moment(name).known.pending });

test.for(["first command", "edit", "question", "behind a draft"])(
  "%s waits for the log while the live state still tells of the dialog before",
  (kind) => {
    const name = `${kind} 100x30`;
    const look = afterPlan();
    expect(look(name, 0, { pending: [] }).state).toBe("unknown");
    expect(look(name, LOG_LAG_MS - 1, { pending: [] }).state).toBe("unknown");
    expect(look(name, LOG_LAG_MS, { pending: [] }).state).toBe("waiting");
  },
);

test("a permission is announced as soon as the log has its call", () => {
  const name = "first command 100x30";
  const look = afterPlan();
  look(name, 0);
  expect(look(name, 100, logOf(name)).prompt.calls).toMatchObject([{ command: "touch a" }]);
});

describe("a permission that was announced from the screen alone", () => {
  function announced(name: string) {
    const look = afterPlan();
    look(name, 0);
    const { key, prompt } = look(name, LOG_LAG_MS);
    expect(prompt).toMatchObject({ kind: "permission", calls: [] });
    return { look, key, prompt };
  }

  test("stays the same prompt when the log catches up, through a resize too", () => {
    const name = "first command 100x30";
    const { look, key, prompt } = announced(name);
    expect(look(name, 2000, logOf(name))).toMatchObject({ key, prompt });
    expect(look("first command 60x20", 2100, logOf(name))).toMatchObject({ key, prompt });
  });

  test("stays the same prompt when the live state catches up", () => {
    const name = "first command 100x30";
    const { look, key } = announced(name);
    const { live } = moment(name).known;
    expect(look(name, 2000, { live: { ...live, status: "busy" } }).state).toBe("unknown");
    expect(look(name, 2100, { live }).key).toBe(key);
  });

  test("does not stand for another call", () => {
    const { look, key } = announced("first command 100x30");
    const next = look("second command 100x30", 2000, logOf("second command 100x30"));
    expect(next.prompt.calls).toMatchObject([{ command: "rm -f b; touch a" }]);
    expect(next.key).not.toBe(key);
  });

  test("does not stand for another command that the log lacks too", () => {
    const { look, key } = announced("first command 100x30");
    expect(look("second command 100x30", 2000).state).toBe("unknown");
    const next = look("second command 100x30", 2000 + LOG_LAG_MS);
    expect(next.prompt.text).toContain("rm -f b; touch a");
    expect(next.key).not.toBe(key);
  });

  test("does not stand for the same command, asked once more", () => {
    const name = "first command 100x30";
    const { look } = announced(name);
    look(name, 2000, logOf(name));
    const again = { ...logOf(name).pending[0], id: "again" };
    expect(look(name, 2100, { pending: [again] }).key).toBe("again");
  });

  test("is asked again in full, if its top was out of sight", () => {
    const name = "long command 60x20";
    const { look, key } = announced(name);
    const whole = look(name, 2000, logOf(name));
    expect(whole.prompt.calls).toMatchObject([{ command: expect.stringMatching(/^cat > c/) }]);
    expect(whole.key).not.toBe(key);
  });
});
