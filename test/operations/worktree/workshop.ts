import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { blankSession, type Session } from "../../../src/core/session.ts";
import { openContext } from "../../../src/operations/context.ts";
import { invoke } from "../../../src/operations/invoke.ts";
import type { Caller } from "../../../src/operations/operation.ts";
import { worktreeStep } from "../../../src/operations/worktree/at-launch.ts";
import { ROOT } from "../../rig/programs.ts";
import type { Scene } from "../../rig/scene.ts";

/** Sessions with real worktrees and no harness: the test writes the agent's files, and calls operations in its own process. */
export class Workshop {
  readonly scene: Scene;
  readonly progress: string[] = [];

  constructor(scene: Scene) {
    this.scene = scene;
  }

  context(caller: Partial<Caller> = {}) {
    const { env, cwd, store } = this.scene;
    const progress = (text: string) => void this.progress.push(text);
    return openContext({ role: "person", env, cwd, ...caller }, join(ROOT, "dist"), { store, progress });
  }

  call(verb: string, input: object = {}, role: Caller["role"] = "person") {
    return invoke(verb, input, this.context({ role }));
  }

  /** Provisions as a launch does, and leaves the session ended. */
  async start(name: string, input: object = {}, session: Partial<Session> = {}) {
    const { store, cwd } = this.scene;
    const id = randomBytes(6).toString("hex");
    store.sessions.create(
      blankSession({ id, name, harness: "absent", cwd, title: `Task of ${name}`, state: "ended", ...session }),
    );
    const context = this.context({ role: session.origin?.role ?? "person" });
    const { notes = [] } = await worktreeStep.run(store.sessions.get(id), input, context);
    return new Agent(this, id, notes);
  }

  /** A session whose agent has written these files. */
  async worked(name: string, files: Record<string, string>, input: object = {}, session: Partial<Session> = {}) {
    const agent = await this.start(name, input, session);
    for (const [path, content] of Object.entries(files)) agent.write(path, content);
    return agent;
  }

  /** The user commits files in their own checkout. */
  async commit(files: Record<string, string>, message = "User's work") {
    for (const [path, content] of Object.entries(files)) this.scene.write(path, content);
    await this.scene.git("add", "--force", "--", ...Object.keys(files));
    await this.scene.git("commit", "--message", message);
  }

  async executable(path: string, script: string) {
    this.scene.write(path, `#!/bin/sh\n${script}\n`);
    await this.scene.exec("chmod", ["+x", path]);
  }
}

export class Agent {
  readonly shop: Workshop;
  readonly id: string;
  readonly notes: string[];

  constructor(shop: Workshop, id: string, notes: string[]) {
    this.shop = shop;
    this.id = id;
    this.notes = notes;
  }

  get session() {
    return this.shop.scene.store.sessions.get(this.id);
  }

  get worktree() {
    return this.session.worktree as NonNullable<Session["worktree"]>;
  }

  get exists() {
    return existsSync(this.worktree.path);
  }

  get reports() {
    return this.shop.scene.store.journal.read({ sessionId: this.id, types: ["worktree"] });
  }

  /** The buttons of its last report. */
  get actions() {
    return this.reports.at(-1).blocks.find(({ kind }) => kind === "actions").actions;
  }

  write(path: string, content: string) {
    this.shop.scene.write(join(this.worktree.path, path), content);
  }

  read(path: string) {
    return this.shop.scene.read(join(this.worktree.path, path));
  }

  git(...args: string[]) {
    return this.shop.scene.git("-C", this.worktree.path, ...args);
  }

  async commit(files: Record<string, string> = {}, message = "Agent's work") {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    await this.git("add", "--all");
    await this.git("commit", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  call(verb: string, input: object = {}, role?: Caller["role"]) {
    return this.shop.call(verb, { session: this.id, ...input }, role);
  }

  press(label: string) {
    const { operation, input } = this.actions.find((action) => action.label === label);
    return this.shop.call(operation, input);
  }

  /** Ends a turn, and runs the errand that a watcher would. */
  async finish(outcome: "completed" | "failed" = "completed") {
    this.shop.scene.store.journal.append(this.id, { type: "finished", outcome, result: "Done." });
    await this.call("follow-worktree", {}, "paneward");
  }

  async state() {
    return (await this.call("worktrees")).worktrees[0].state;
  }

  async cleanup(mode = "clean_safe") {
    return (await this.call("cleanup", { mode })).worktrees[0];
  }
}
