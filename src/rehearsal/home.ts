import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { isLive } from "../core/session.ts";
import type { Stage } from "../core/stage.ts";
import { privateDir } from "../store/paths.ts";
import { LIVE_STATES } from "../store/sessions.ts";
import { Store } from "../store/store.ts";
import type { ScriptedModel } from "./model.ts";

/** A home folder, a state folder and an environment in which no account or setting of the user's exists. */
export class ThrowAwayHome {
  /** Holds everything, and is deleted at the end. */
  readonly root: string = realpathSync(mkdtempSync(join(tmpdir(), "pw-")));
  readonly dir: string = privateDir(this.root, "home");
  readonly store: Store = new Store(join(this.root, "state"));
  readonly env: Record<string, string>;
  readonly #configFile = join(this.root, "config.json");

  /** `path` becomes `PATH`, the only thing that is taken from outside. */
  constructor(path: string) {
    this.env = {
      PATH: path,
      HOME: this.dir,
      TMPDIR: privateDir(this.root, "tmp"),
      SHELL: "/bin/bash",
      TERM: "xterm-256color",
      LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
      PANEWARD_STATE_DIR: this.store.dir,
      PANEWARD_CONFIG: this.#configFile,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    this.configure({});
    const identity = "[user]\nname = Rehearsal\nemail = rehearsal@example.invalid\n";
    writeFileSync(join(this.dir, ".gitconfig"), `${identity}[init]\ndefaultBranch = main\n`);
  }

  /** Replaces paneward's settings. */
  configure(settings: object): void {
    writeFileSync(this.#configFile, JSON.stringify(settings));
  }

  /** Points a harness at the scripted model. */
  async setUp(stage: Stage, model: ScriptedModel): Promise<void> {
    const modelUrl = await model.serve(stage);
    // The model's port refuses to tunnel, so a harness's update checks and telemetry end there.
    const proxy = { HTTPS_PROXY: modelUrl, NO_PROXY: "127.0.0.1,localhost" };
    Object.assign(this.env, proxy, await stage.setUp({ home: this.dir, modelUrl }));
  }

  /** Ends the watchers and panes that this home's store names, and deletes the home. */
  async close(): Promise<void> {
    const sessions = this.store.sessions.inStates([...LIVE_STATES, "suspended", "ended"]);
    const quietly = execa({ reject: false, env: this.env, extendEnv: false });
    // Watchers go first, or they would react to their panes' end.
    for (const { watcherPid } of sessions.filter(isLive)) {
      const { stdout } = await quietly`ps -ww -o args= -p ${watcherPid ?? 0}`;
      if (watcherPid && stdout.includes("watcher")) kill(watcherPid);
    }
    for (const socket of new Set(sessions.flatMap((session) => session.pane?.socket ?? []))) {
      const { stdout } = await quietly`tmux -S ${socket} list-panes -a -F ${"#{?pane_dead,,#{pane_pid}}"}`;
      for (const pid of stdout.split("\n").filter(Boolean)) kill(-Number(pid));
      await quietly`tmux -S ${socket} kill-server`;
    }
    this.store.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
