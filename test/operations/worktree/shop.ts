import { expect } from "vitest";
import { openScene, type SceneOptions } from "../../rig/index.ts";
import { Workshop } from "./workshop.ts";

export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n";

const FILES = {
  "a.txt": LINES,
  "src/b.txt": "b\n",
  ".gitignore": ".env\n*.log\nnode_modules\n",
  ".worktreeinclude": ".env\n",
};

/** A repository on `main` whose ignored `.env` is copied into worktrees. */
export async function openShop(options: SceneOptions = {}) {
  const scene = await openScene({ git: true, ...options, files: { ...FILES, ".env": "KEY=1\n", ...options.files } });
  return { scene, shop: new Workshop(scene) };
}

export function failsWith(promise: Promise<unknown>, code: string, message: string | RegExp) {
  const text = typeof message === "string" ? expect.stringContaining(message) : expect.stringMatching(message);
  return expect(promise).rejects.toMatchObject({ code, message: text });
}
