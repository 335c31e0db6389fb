// Gives one task to three harnesses, each in a worktree of its own, runs the tests on each and names the best.
// The agents run unattended, in force mode. Nothing is merged.
//
//   acc exec examples/best-of-three.js "Fix the flaky login test" "npm test"

const [task, tests = "npm test"] = args;
if (!task) throw new Error("Give the task, and then the command that runs the tests.");

async function attempt(harness) {
  try {
    // A script cannot run commands, but a goal runs its checks in the worktree after each turn.
    const options = { harness, task, verify: [tests], maxIterations: 1, worktree: "manual", force: true };
    const session = (await acc.goalStart(options)).session.name;
    console.log(`${harness} is at work in ${session}`);
    const { prompt } = await acc.wait({ session });
    if (prompt) console.log(`${harness} needs you: acc status -s ${session}`);
    await acc.wait({ session, for: "idle" });

    const goal = await acc.goalStatus({ session });
    const { files } = (await acc.diff({ session, stat: true })).changes;
    const lines = files.reduce((sum, file) => sum + file.added + file.removed, 0);
    const passed = goal.state === "succeeded";
    console.log(`${harness}: ${passed ? "passed" : `failed (${goal.reason})`}, changed lines: ${lines}`);
    return passed && files.length > 0 ? [{ harness, session, lines }] : [];
  } catch (error) {
    console.log(`${harness}: ${error.message}`);
    return [];
  }
}

const passing = (await Promise.all(["claude-code", "codex", "opencode"].map(attempt))).flat();
const [best] = passing.sort((a, b) => a.lines - b.lines);
if (!best) throw new Error("No agent made a change that passes the tests.");
console.log(`Best: ${best.harness}, with the smallest change that passes.`);
console.log(`See it with "acc diff -s ${best.session}", and take it with "acc merge -s ${best.session}".`);
