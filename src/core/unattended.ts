/** How a session carries on with nobody watching, and how far it has got. */
export interface Unattended {
  force: boolean;
}
