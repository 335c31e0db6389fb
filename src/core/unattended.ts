/** How a session carries on with nobody watching, and how far it has got. */
export interface Unattended {
  force: boolean;
}

/** Whether a loop, not the watcher, decides when the job is `finished`. */
export function drivesItself(unattended: Unattended | null): boolean {
  return unattended?.force === true;
}
