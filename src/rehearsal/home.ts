import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { SESSION_STATES } from "../core/session.ts";
import type { Stage } from "../core/stage.ts";
import { privateDir } from "../store/paths.ts";
import { Store } from "../store/store.ts";
import { endProcesses, processTree } from "../system/processes.ts";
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
      // The temporary folder may lie inside somebody's repository.
      GIT_CEILING_DIRECTORIES: this.root,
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

  /** Ends the processes that were started in this home, which its state folder marks, and deletes it. */
  async close(): Promise<void> {
    const sessions = this.store.sessions.inStates([...SESSION_STATES]);
    const marker = `PANEWARD_STATE_DIR=${this.store.dir}`;
    await endProcesses(processTree(null, marker, []));
    // A watcher may have started an errand as its pane ended.
    await endProcesses(processTree(null, marker, []));
    for (const socket of new Set(sessions.flatMap((session) => session.pane?.socket ?? []))) {
      await execa("tmux", ["-S", socket, "kill-server"], { reject: false, env: this.env, extendEnv: false });
    }
    this.store.close();
    rmSync(this.root, { recursive: true, force: true });
  }
}
