#!/usr/bin/env node
// Old versions of Node must be able to parse this file, to be told that they are too old.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 24 || (major === 24 && minor < 16)) {
  console.error(
    `paneward needs Node 24.16 or newer, and this is ${process.versions.node}. Get it from https://nodejs.org/en/download, or run: nvm install 24`,
  );
  process.exit(1);
}

require("node:module").enableCompileCache();
require("../dist/acc.cjs");
