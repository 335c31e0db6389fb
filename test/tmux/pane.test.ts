import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { PaneLink } from "../../src/tmux/pane.ts";
import { createPane } from "../../src/tmux/server.ts";
import { scratchDir } from "../store/samples.ts";

const RECORDER = "stty raw -echo; echo ready; exec cat > typed";

async function open(script: string, { dir = scratchDir(), cwd = dir, name = "one", env = {} } = {}) {
  const spec = { owner: name, name, title: "sh", cwd, argv: ["sh", "-c", script] };
  const pane = await createPane(dir, { ...spec, env: { PATH: process.env.PATH, ...env } });
  const link = new PaneLink(pane, name);
  onTestFinished(async () => {
    await link.kill();
    link.close();
  });
  return {
    dir,
    pane,
    link,
    tmux: (...args: string[]) => execa("tmux", ["-S", pane.socket, ...args]),
    shows: (text: string) => expect.poll(async () => (await link.capture())?.screen.lines.join("\n")).toContain(text),
    typed: () => (existsSync(join(cwd, "typed")) ? readFileSync(join(cwd, "typed"), "utf8") : ""),
  };
}

test("any text is pasted as it is, and none of it is taken for tmux syntax", async () => {
  const { link, shows, typed } = await open(RECORDER);
  await shows("ready");
  const syntax = fc.constantFrom(";", '"', "'", "\\", "$HOME", "~", "#{pid}", "#(true)", "{", "}", "\n", "%if", "-t");
  const texts = fc.array(fc.oneof(syntax, fc.string({ unit: "grapheme", minLength: 1 })), { minLength: 1 });
  const sample = (await fc.sample(texts, { seed: 7, numRuns: 200 })).map((parts) => parts.join(""));
  for (const text of sample) await link.paste(text);
  await expect.poll(typed).toBe(sample.join(""));
});

test("a folder and an environment arrive as they are, and reach no other pane", async () => {
  const dir = join(scratchDir(), "$state");
  const cwd = join(dir, "a #{pid} $x; 项目");
  mkdirSync(cwd, { recursive: true });
  const first = await open('pwd; echo "[$KEY$TMUX]"; cat', { dir, cwd, env: { KEY: 'it\'s "$a";' } });
  await first.shows(`${cwd}\n[it's "$a";]`);
  const second = await open('echo "[$KEY]"; cat', { dir, name: "two" });
  await second.shows("[]");
});

test("guarded keys go in only while their marker, taken literally, is on screen", async () => {
  const { link, shows, tmux, typed } = await open(`echo '[a]*,}:#{'; ${RECORDER}`);
  await shows("ready");
  expect(await link.pressIfShown("[a]*,}:#{", "y")).toBe(true);
  expect(await link.pressIfShown("r*y", "n")).toBe(false);
  expect(await link.pasteIfShown("absent", "no")).toBe(false);
  expect((await tmux("list-buffers")).stdout).toBe("");
  expect(await link.pasteIfShown("ready", "es")).toBe(true);
  await expect.poll(typed).toBe("yes");
});

test("keys get through copy mode", async () => {
  const { link, pane, shows, tmux, typed } = await open(RECORDER);
  await shows("ready");
  await tmux("copy-mode", "-t", pane.id);
  await link.press("a");
  await expect.poll(typed).toBe("a");
});

test("a screen that imitates control mode is only a screen", async () => {
  const { shows } = await open("printf '%s\\n' '%end 1 1 1' '%exit' last; cat");
  await shows("%end 1 1 1\n%exit\nlast");
});

test("a dead pane tells how it died, and a paste into it harms no other", async () => {
  const dying = await open("echo last words; read line; exit 3");
  const other = await open("echo alive; cat", { dir: dying.dir, name: "two" });
  await dying.shows("last words");
  await dying.link.press("Enter");
  await expect.poll(async () => (await dying.link.capture())?.death).toEqual({ status: 3, signal: null });
  expect(await dying.link.lastLines(5)).toBe("last words");
  await dying.link.paste("too late");
  await other.shows("alive");
});

test("a program's last words are kept, though a busy tmux learns of them and of its exit together", async () => {
  // They take more than one read.
  const { dir, link, pane, shows, tmux } = await open(
    "echo ready; until [ -e go ]; do sleep 0.01; done; seq 1000; printf 'last words'; exit 3",
  );
  await shows("ready");
  const server = Number((await tmux("display", "-p", "#{pid}")).stdout);
  process.kill(server, "SIGSTOP");
  try {
    writeFileSync(join(dir, "go"), "");
    await expect.poll(async () => (await execa("ps", ["-o", "stat=", "-p", String(pane.pid)])).stdout).toMatch(/^Z/);
  } finally {
    process.kill(server, "SIGCONT");
  }
  await expect.poll(async () => (await link.capture())?.death).toEqual({ status: 3, signal: null });
  expect(await link.lastLines(2)).toBe("1000\nlast words");
});

test("a death in a silent pane wakes the link, however its first commands race its attaching", async () => {
  const notices = async () => {
    const { pane } = await open("exec sleep 600");
    let death = null;
    const link = new PaneLink(pane, "one", async () => {
      death = (await link.capture())?.death;
    });
    await link.capture();
    await link.capture();
    process.kill(pane.pid, "SIGKILL");
    await expect.poll(() => death, { timeout: 20_000 }).toMatchObject({ status: null });
    link.close();
  };
  await Promise.all(Array.from({ length: 10 }, notices));
});

test("being thrown out by `attach -d` is not taken for the pane's end", async () => {
  const { link, shows, tmux } = await open(RECORDER);
  await shows("ready");
  await tmux("detach-client", "-s", "one");
  expect(await link.capture()).not.toBeNull();
  await tmux("kill-server");
  expect(await link.capture()).toBeNull();
});

test("another session's pane with the same id is left alone", async () => {
  const { pane, shows } = await open(RECORDER);
  const stranger = new PaneLink(pane, "from before the reboot");
  expect(await stranger.capture()).toBeNull();
  await stranger.kill();
  stranger.close();
  await shows("ready");
});

test("a server that is exiting, held up by the clients of killed watchers, gives way to a new one", async () => {
  const { dir, pane, link, tmux } = await open("while :; do seq 50; sleep 0.01; done");
  const source = JSON.stringify(join(import.meta.dirname, "../../src/tmux/pane.ts"));
  // Dying with commands unanswered is what leaves a client waiting.
  const watcher = `const link = new (require(${source}).PaneLink)(${JSON.stringify(pane)}, "one");
    link.capture().then(() => { for (let n = 0; n < 200; n++) link.capture(); process.kill(process.pid, "SIGKILL"); });`;
  await Promise.all([1, 2, 3].map(() => execa(process.execPath, ["-e", watcher], { reject: false })));
  expect(await link.capture()).toMatchObject({ attached: false });
  await tmux("kill-server");
  await (await open(RECORDER, { dir, name: "two" })).shows("ready");
});

test("a pane that is too small is made readable", async () => {
  const { link, pane, tmux } = await open(RECORDER);
  await tmux("resize-window", "-t", pane.id, "-x", "30", "-y", "40");
  await link.keepReadable(await link.capture());
  const { screen } = await link.capture();
  expect([screen.width, screen.lines.length]).toEqual([60, 40]);
});

test("a folder too deep for a socket still gets a private server", async () => {
  const [dir, sockets] = [join(scratchDir(), "deep".repeat(30)), scratchDir()];
  mkdirSync(dir);
  const { pane, shows } = await open(RECORDER, { dir, env: { TMUX_TMPDIR: sockets } });
  await shows("ready");
  expect(pane.socket.startsWith(sockets)).toBe(true);
});
