import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Store } from "../../src/store/store.ts";
import { scratchDir, scratchStore, storeSession } from "./samples.ts";

const STORE = JSON.stringify(join(import.meta.dirname, "../../src/store/store.ts"));
const withStore = (code: string) => ["-e", `const store = new (require(${STORE}).Store)(process.argv[1]); ${code}`];

test("only its owner can read the state folder", () => {
  const store = scratchStore();
  store.sessionDir(storeSession(store).id);
  store.locks.isHeld("any");
  for (const name of ["", ...readdirSync(store.dir, { recursive: true })]) {
    expect(statSync(join(store.dir, name)).mode & 0o077, name).toBe(0);
  }
});

test("a store from a newer release is refused, and not a byte of it changes", () => {
  const dir = scratchDir();
  new Store(dir).close();
  const file = join(dir, "paneward.db");
  const newer = new DatabaseSync(file);
  newer.exec("PRAGMA user_version = 99");
  newer.close();
  const before = readFileSync(file);
  expect(() => new Store(dir)).toThrow(/format 99, from a newer paneward/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a file that is no database is named as the cause, and kept", () => {
  const dir = scratchDir();
  const text = "not a database\n".repeat(100);
  writeFileSync(join(dir, "paneward.db"), text);
  expect(() => new Store(dir)).toThrow(/paneward.db is not a database/);
  expect(readFileSync(join(dir, "paneward.db"), "utf8")).toBe(text);
});

test("damage inside the file is found", () => {
  const dir = scratchDir();
  new Store(dir).close();
  const file = join(dir, "paneward.db");
  writeFileSync(file, readFileSync(file).fill(0xff, 8192, 16_384));
  expect(() => new Store(dir).verify()).toThrow(/is damaged/);
});

test("processes that create the store at the same moment all succeed", async () => {
  const dir = scratchDir();
  const writers = Array.from({ length: 6 }, (_, n) => withStore(`store.records("n").set("${n}", ${n})`));
  await Promise.all(writers.map((args) => execa(process.execPath, [...args, dir])));
  expect(new Store(dir).records("n").entries()).toHaveLength(6);
});

test("large events come a few at a time, each once, and one larger than a page comes alone", () => {
  const store = scratchStore();
  const { id } = storeSession(store);
  const megabytes = [1.5, 1.5, 1.5, 5, 0, 0];
  for (const size of megabytes) store.journal.append(id, { type: "assistant", text: "x".repeat(size * 2 ** 20) });
  const pages = [...store.journal.pages({ sessionId: id })];
  expect(pages.map((page) => page.map(({ text }) => text.length / 2 ** 20))).toEqual([[1.5, 1.5], [1.5], [5], [0, 0]]);
  expect(store.journal.page({ after: pages[2][0].seq, limit: 1 })).toEqual({ events: [pages[3][0]], more: true });
});

test("a transaction that throws leaves nothing", () => {
  const store = scratchStore();
  const { id } = storeSession(store);
  const failing = () =>
    store.transaction(() => {
      store.journal.append(id, { type: "assistant", text: "lost" });
      store.sessions.update(id, { title: "changed" });
      throw new Error("no");
    });
  expect(failing).toThrow("no");
  expect([store.journal.head(), store.sessions.get(id).title]).toEqual([0, "A task"]);
});

test("a follower gets every event once and in order, across pages", async () => {
  const store = scratchStore();
  const { id } = storeSession(store);
  const say = (n: number) => store.journal.append(id, { type: "assistant", text: String(n) });
  for (let n = 0; n < 700; n++) say(n);
  const seen: number[] = [];
  for await (const batch of store.journal.follow({ sessionId: id })) {
    seen.push(...batch.map((event) => Number(event.text)));
    if (seen.length === 700) setImmediate(() => say(700));
    if (seen.length === 701) break;
  }
  expect(seen).toEqual([...Array(701).keys()]);
});

test("a request posted again under its key is the first one", () => {
  const store = scratchStore();
  const { id } = storeSession(store);
  const first = store.inbox.post(id, { kind: "message", text: "one" }, "person", "key");
  expect(store.inbox.post(id, { kind: "message", text: "two" }, "person", "key")).toEqual(first);
  expect(store.inbox.open(id)).toHaveLength(1);
});

test("a lock dies with its process", async () => {
  const store = scratchStore();
  const code = `globalThis.held = store.locks.take("x"); console.log("held"); setInterval(() => {}, 1000)`;
  const holder = spawn(process.execPath, [...withStore(code), store.dir]);
  await once(holder.stdout, "data");
  expect(store.locks.isHeld("x")).toBe(true);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect(store.locks.isHeld("x")).toBe(false);
});
