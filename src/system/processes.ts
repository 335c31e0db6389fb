import { setTimeout as sleep } from "node:timers/promises";
import { lsof, procFile, procIds, procLink, ps, unlessGone } from "./inspect.ts";

const TERM_GRACE_MS = 2000;
const CHECK_MS = 20;

export interface Process {
  pid: number;
  parent: number;
  /** Tells it from a later process with the same id. */
  started: string;
}

/**
 * The processes below `root`, and those that left its tree but still carry `marker` (`NAME=value`) in their
 * environment, as `nohup` and daemons do. `spared` ones are left out with all below them.
 */
export function processTree(root: number | null, marker: string, spared: number[]): Process[] {
  const all = listProcesses().filter(({ pid }) => !spared.includes(pid));
  const environmentOf = environments();
  const tree = new Set(all.filter(({ pid }) => pid === root || environmentOf(pid).includes(marker)));
  for (const { pid } of tree) for (const child of all) if (child.parent === pid) tree.add(child);
  return [...tree];
}

/** The processes whose parent put its id in `variable`, and has died since. */
export function orphansMarkedBy(variable: string): Process[] {
  const environmentOf = environments();
  return listProcesses().filter(({ pid, parent }) =>
    environmentOf(pid).some((entry) => entry.startsWith(`${variable}=`) && entry !== `${variable}=${parent}`),
  );
}

/** SIGTERM, then SIGKILL for those that stay. */
export async function endProcesses(processes: Process[]): Promise<void> {
  const wanted = new Set(processes.map(({ pid, started }) => `${pid} ${started}`));
  const left = (): Process[] => listProcesses().filter(({ pid, started }) => wanted.has(`${pid} ${started}`));
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    for (const { pid } of left()) unlessGone(() => process.kill(pid, signal));
    // They are not our children, so nothing tells us when they end.
    for (const deadline = Date.now() + TERM_GRACE_MS; left().length > 0 && Date.now() < deadline; ) {
      await sleep(CHECK_MS);
    }
  }
}

/** The folders that processes stand in, as far as this user may see. */
export function workingFolders(): string[] {
  if (process.platform !== "linux") return lsof("n", "-d", "cwd");
  return procIds().flatMap((pid) => procLink(pid, "cwd") ?? []);
}

/** Every process but zombies. */
function listProcesses(): Process[] {
  if (process.platform !== "linux") {
    return [...ps(["ppid", "state", "lstart"])].flatMap(([pid, row]) => {
      const [parent, state = "Z", ...started] = row.split(/\s+/);
      return state.startsWith("Z") ? [] : [{ pid, parent: Number(parent), started: started.join(" ") }];
    });
  }
  return procIds().flatMap((pid) => {
    const stat = procFile(pid, "stat");
    const [state = "Z", parent, ...rest] = stat?.slice(stat.lastIndexOf(")") + 2).split(" ") ?? [];
    return state === "Z" ? [] : [{ pid, parent: Number(parent), started: rest[17] ?? "" }];
  });
}

/** Gives the `NAME=value` entries that a process started with. */
function environments(): (pid: number) => string[] {
  if (process.platform === "linux") return (pid) => procFile(pid, "environ")?.split("\0") ?? [];
  // -E appends them to the command, whose own words must not count: that would end a `grep` for a marker.
  const [commands, extended] = [ps(["command"]), ps(["command"], "-E")];
  return (pid) => {
    const [command, whole] = [commands.get(pid), extended.get(pid)];
    return command && whole?.startsWith(command) ? whole.slice(command.length).split(/ (?=\w+=)/) : [];
  };
}
