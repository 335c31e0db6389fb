import { createTask, validateDetailed } from "node-cron";
import { PanewardError, reportError } from "../core/errors.ts";
import { straighten } from "../core/typed-text.ts";
import { parseSpan } from "../core/unattended.ts";

const HINT = 'Give a duration such as 5m, or a cron expression in quotes such as "0 8 * * *".';
const SHORTEST_MS = 1000;

/** When a digest is next due. `every` is a duration, or a cron expression in local time. */
export function nextDigestTime(every: string): number {
  const text = straighten(every).trim().replace(/\s+/g, " ");
  if (!/[*@]|^([\w,/-]+ ){4}\S/.test(text)) return Date.now() + interval(text);

  const [fault] = validateDetailed(text).errors;
  if (fault) throw new PanewardError("usage", `"${every}" is not a cron expression: ${fault.message}`, HINT);
  const task = createTask(text, () => {});
  try {
    return Number(task.getNextRuns(1)[0]);
  } catch {
    throw new PanewardError("usage", `The cron expression "${every}" names no date that will come.`, HINT);
  } finally {
    task.destroy();
  }
}

function interval(text: string): number {
  try {
    return Math.max(SHORTEST_MS, parseSpan(text));
  } catch (error) {
    throw new PanewardError("usage", reportError(error).message, HINT);
  }
}
