// Bundled alone, and run by OpenCode's own runtime: one half in its server process, one in its TUI.
export { serverHalf } from "./server.ts";
export { tuiHalf } from "./tui.ts";
