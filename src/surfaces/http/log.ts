import { PanewardError } from "../../core/errors.ts";

const LEVELS = ["debug", "info", "warn", "error"] as const;

type Level = (typeof LEVELS)[number];

export type Log = (level: Level, message: string, facts?: object) => void;

/** One line an entry on standard output, from the level named by `LOG_LEVEL` upwards. */
export function openLog(wanted: string): Log {
  const least = LEVELS.indexOf(wanted.trim().toLowerCase() as Level);
  if (least === -1)
    throw new PanewardError("usage", `LOG_LEVEL is "${wanted}".`, `Make it one of ${LEVELS.join(", ")}.`);
  return (level, message, facts = {}) => {
    if (LEVELS.indexOf(level) < least) return;
    console.log(`${new Date().toISOString()} [paneward] [${level.toUpperCase()}] ${message} ${JSON.stringify(facts)}`);
  };
}
