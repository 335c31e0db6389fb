import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";

/** The folders above a path in a checkout, outermost first: `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("/"));
}

export function isInside(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** What is at a path in a checkout, without following a link there. */
export function statOf(top: string, path: string): Stats | undefined {
  try {
    return lstatSync(join(top, path), { throwIfNoEntry: false });
  } catch (error) {
    // A file stands where one of its folders would.
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}
