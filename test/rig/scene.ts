import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import type { Stage } from "../../src/core/stage.ts";
import { ThrowAwayHome } from "../../src/rehearsal/home.ts";
import { ScriptedModel } from "../../src/rehearsal/model.ts";
import { ACC, pathWith } from "./programs.ts";
import { SessionHandle } from "./session.ts";

export interface SceneOptions {
  /** Put on stage and made the default harness. Without it, no agent can be launched. */
  harness?: string;
  /** For a harness that has no folder of its own in `src/harness`. */
  stage?: Stage;
  /** The folders of `test/programs` to put on PATH; by default the harness's. */
  programs?: string[];
  /** The project folder's name. */
  folder?: string;
  /** Its files, by path. */
  files?: Record<string, string>;
  /** Make it a repository with one commit on `main`. */
  git?: boolean;
  /** paneward's config file. */
  settings?: object;
}

export const WAIT_MS = Number(process.env.TEST_WAIT_SECONDS ?? 90) * 1000;

/** A throw-away home, a project folder, a scripted model and the built `acc`. It needs no test runner. */
export class Scene {
  readonly options: SceneOptions;
  readonly model = new ScriptedModel();
  home!: ThrowAwayHome;
  stage!: Stage;
  /** The project folder, where commands run. */
  cwd!: string;
  #launched = 0;

  constructor(options: SceneOptions = {}) {
    this.options = options;
  }

  async open() {
    const { harness, stage, programs = harness ? [harness] : [], folder = "project", git } = this.options;
    this.home = new ThrowAwayHome(pathWith(programs));
    this.configure(this.options.settings);
    this.cwd = join(this.home.root, folder);
    mkdirSync(this.cwd, { recursive: true });
    for (const [path, content] of Object.entries(this.options.files ?? { "README.md": "# Project\n" })) {
      this.write(path, content);
    }
    if (git) {
      await this.git("init");
      await this.git("add", "--all");
      await this.git("commit", "--allow-empty", "--message", "Start");
    }
    if (harness) {
      this.stage = stage ?? (await import(`../../src/harness/${harness}/stage.ts`)).default;
      await this.home.setUp(this.stage, this.model);
    }
    return this;
  }

  async close() {
    await this.home?.close();
    this.model.close();
  }

  /** The whole environment of every command. Add to it freely. */
  get env() {
    return this.home.env;
  }

  get store() {
    return this.home.store;
  }

  configure(settings?: object) {
    this.home.configure({ defaultHarness: this.options.harness, ...settings });
  }

  /** execa, in the project folder and the scene's environment. */
  get exec() {
    return execa({ cwd: this.cwd, env: this.env, extendEnv: false, stdin: "ignore", timeout: 2 * WAIT_MS });
  }

  /** Runs `acc`, which must succeed. */
  acc(...args: string[]) {
    return this.exec(process.execPath, [ACC, ...args]);
  }

  /** Runs `acc`, and gives `exitCode`, `stdout`, `stderr` and both as `all`. */
  attempt(...args: string[]) {
    return this.exec(process.execPath, [ACC, ...args], { reject: false, all: true });
  }

  /** Runs `acc … --json` and parses what it prints. */
  async json(...args: string[]) {
    return JSON.parse((await this.acc(...withJson(args))).stdout);
  }

  /** The same for a verb that prints one object a line. */
  async jsonLines(...args: string[]) {
    const lines = (await this.acc(...withJson(args))).stdout.split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** The arguments for `sh` that run a tmux command on each session's server, whatever the store says. */
  onEveryServer(...command: string[]) {
    const script = 'for socket in "$0"/sessions/*/tmux.sock; do tmux -N -S "$socket" "$@"; done';
    return ["-c", script, this.store.dir, ...command];
  }

  /** The names of the panes that exist. */
  async panes() {
    const { stdout } = await this.exec("sh", this.onEveryServer("ls", "-F", "#S"), { reject: false });
    return stdout.split("\n").filter(Boolean).sort();
  }

  async git(...args: string[]) {
    return (await this.exec("git", args)).stdout;
  }

  /** `acc launch FLAGS -- TASK`, under a name of its own unless the flags give one. */
  async launch(task: string, ...flags: string[]) {
    const named = flags.includes("--name") ? flags : ["--name", `job${++this.#launched}`, ...flags];
    await this.acc("launch", ...named, "--", task);
    return this.session(named[named.indexOf("--name") + 1]);
  }

  session(name: string) {
    return new SessionHandle(this, name);
  }

  /** Resolves with the first truthy result of `check`, which runs now, whenever the store changes, and each second. */
  async until<T>(what: string, check: () => T) {
    const result = await this.store.bell().until(() => check() || undefined, AbortSignal.timeout(WAIT_MS));
    if (result === undefined) throw new Error(`Waited ${WAIT_MS / 1000} s for ${what}.`);
    return result as NonNullable<Exclude<T, false>>;
  }

  write(path: string, content: string) {
    mkdirSync(dirname(resolve(this.cwd, path)), { recursive: true });
    writeFileSync(resolve(this.cwd, path), content);
  }

  /** A project file's text, or undefined if there is none. */
  read(path: string) {
    return existsSync(resolve(this.cwd, path)) ? readFileSync(resolve(this.cwd, path), "utf8") : undefined;
  }
}

function withJson(args: string[]) {
  if (args.includes("--json")) return args;
  return args.toSpliced(args.includes("--") ? args.indexOf("--") : args.length, 0, "--json");
}
