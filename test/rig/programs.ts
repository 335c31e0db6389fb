import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const ACC = join(ROOT, "bin/acc.cjs");

/** The folder with the executables of a program pinned under `test/programs`. */
export function programBin(name: string) {
  const bin = join(ROOT, "test/programs", name, "node_modules/.bin");
  if (!existsSync(bin)) throw new Error(`${name} is not installed. Run: npm run programs -- ${name}`);
  return bin;
}

/** A PATH with these programs, this Node, tmux, git and the system's own tools. */
export function pathWith(programs: string[]) {
  const inherited = (process.env.PATH ?? "").split(delimiter);
  const tools = ["tmux", "git"].flatMap((tool) => inherited.find((dir) => existsSync(join(dir, tool))) ?? []);
  const dirs = [
    ...programs.map(programBin),
    dirname(process.execPath),
    ...inherited.filter((dir) => tools.includes(dir)),
    "/usr/bin",
    "/bin",
  ];
  return [...new Set(dirs)].join(delimiter);
}
