import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { describe, expect, test } from "vitest";
import { runBounded } from "../../src/system/bounded-run.ts";

const env = { PATH: process.env.PATH, HOME: "/nowhere", LC_ALL: "C", SERVICE_TOKEN: "made-up" };
const run = (script, more = {}) => runBounded(["sh", "-c", script], { cwd: tmpdir(), env, timeoutMs: 60_000, ...more });

/** A command that ignores SIGTERM and holds a connection for as long as it lives. */
async function lingerer() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const connected = once(server, "connection").then(([socket]) => socket.on("error", () => {}).resume());
  const code = `process.on("SIGTERM", () => {}); net.connect(${server.address().port}, "127.0.0.1", () => console.log("up"))`;
  return {
    command: `'${process.execPath}' -e '${code}'`,
    connected,
    gone: connected.then((socket) => new Promise((resolve) => socket.on("close", () => server.close(resolve)))),
  };
}

describe("runBounded", () => {
  test("gives both streams in order, and the exit status", async () => {
    expect(await run("echo one; echo two >&2; echo three; exit 3")).toMatchObject({
      ok: false,
      ending: "exited with 3",
      output: "one\ntwo\nthree",
    });
  });

  test("hands on only a minimal environment, and no input", async () => {
    const { output } = await run('cat; echo "$HOME $LC_ALL [$SERVICE_TOKEN] $EXTRA"', { extraEnv: { EXTRA: "x" } });
    expect(output).toBe("/nowhere C [] x");
  });

  test("strips colour and redrawn lines", async () => {
    const { output } = await run(String.raw`printf '\033[31mred\033[0m\r\n10%%\r100%%\n\007'`);
    expect(output).toBe("red\n100%");
  });

  test("keeps both ends of a flood", async () => {
    const { output } = await run("seq 1 500000");
    expect(output.length).toBeLessThan(8100);
    expect(output).toMatch(/^1\n2\n.*\n… \d+ characters left out …\n49\d{4}\n.*\n500000$/s);
  });

  test("keeps the end of one endless line", async () => {
    const { output } = await run("seq -s ' ' 1 100000");
    expect(output.length).toBeLessThan(8100);
    expect(output).toMatch(/ 99999 100000$/);
  });

  test("a command that exits 0 when it is timed out has failed", async () => {
    expect(await run("trap 'exit 0' TERM; sleep 60 & wait", { timeoutMs: 200 })).toMatchObject({
      ok: false,
      ending: "timed out",
    });
  });

  test("ends what a command leaves running", async () => {
    const { command, gone } = await lingerer();
    expect(await run(`(${command} &) | head -n 1`)).toMatchObject({ ok: true, output: "up" });
    await gone;
  });

  test("an abort ends a command that ignores SIGTERM", async () => {
    const { command, gone } = await lingerer();
    const abort = new AbortController();
    await expect(run(`exec ${command}`, { signal: abort.signal, progress: () => abort.abort() })).rejects.toThrow();
    await gone;
  });

  test("the command dies with a caller that is killed", async () => {
    const { command, connected, gone } = await lingerer();
    const module = new URL("../../src/system/bounded-run.ts", import.meta.url).href;
    const call = `runBounded(["sh", "-c", process.argv[1]], { cwd: "/", env: process.env, timeoutMs: 60000 })`;
    const caller = spawn(process.execPath, ["-e", `import("${module}").then((m) => m.${call})`, command]);
    await connected;
    caller.kill("SIGKILL");
    await gone;
  });

  test("names a folder that is missing", async () => {
    await expect(run("true", { cwd: "/no/such/folder" })).rejects.toThrow("/no/such/folder");
  });
});
