// The fastest design among the peers: every 300 ms, read the log and spawn tmux for a look at the pane.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const [socket = "", pane = "", ...logs] = process.argv.slice(2);

setInterval(() => {
  const marks = logs.flatMap((log) => readFileSync(log, "latin1").match(/mark\d+z/g) ?? []);
  const screen = execFileSync("tmux", ["-u", "-S", socket, "capture-pane", "-p", "-t", pane], { encoding: "utf8" });
  console.log(`${[...new Set(marks)].map((mark) => `logged ${mark}`).join(" ")}\n${screen}`);
}, 300);
