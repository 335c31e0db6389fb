// Installs what is missing: the project's dependencies, then the named folders of test/programs (or `all`).
// It runs before anything is installed, so it uses only what Node 20 has.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const programsDir = join(root, "test/programs");
const known = readdirSync(programsDir, { withFileTypes: true }).flatMap((entry) =>
  entry.isDirectory() ? entry.name : [],
);
const asked = process.argv.slice(2);
const programs = asked.includes("all") ? known : asked;

const unknown = programs.find((name) => !known.includes(name));
if (unknown) fail(`There is no test program "${unknown}". Choose from: ${known.join(", ")}, all.`);

// Without --install-links, npm reports success but leaves a link to a clone that it has already deleted.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links } = process.env;
if (fromGit && npm_config_global === "true" && npm_config_install_links !== "true") {
  fail("npm needs one more flag to install paneward from git: npm install --global --install-links URL");
}

// Side by side, since most of the time goes to downloads.
const missing = [root, ...programs.map((name) => join(programsDir, name))].filter((dir) => !isInstalled(dir));
const failed = (await Promise.all(missing.map(install))).find(Boolean);
if (failed) fail(`npm could not install the packages of ${failed}. Its own message is above.`);

/** npm writes its own record of `node_modules` last, so an install that was cut short does not count. */
function isInstalled(dir) {
  const read = (file) => (existsSync(join(dir, file)) ? JSON.parse(readFileSync(join(dir, file), "utf8")) : {});
  const { dependencies, devDependencies } = read("package.json");
  const locked = read("package-lock.json").packages;
  const installed = read("node_modules/.package-lock.json").packages;
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, pinned]) => {
    const path = `node_modules/${name}`;
    return installed?.[path]?.version === (locked?.[path]?.version ?? pinned);
  });
}

/** Resolves with `dir` if it failed. */
async function install(dir) {
  console.error(`Installing the packages of ${dir}`);
  // Unlike `npm ci`, this accepts a lock that lacks other platforms' optional packages, and it never rewrites one.
  const args = ["install", "--no-save", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"];
  // `npm install --global GIT_URL` passes its own flags down to the build, which needs its tools here.
  const here = ["--global=false", "--prefix", dir];
  const [status] = await once(spawn("npm", [...args, ...here], { cwd: dir, stdio: ["ignore", 2, 2] }), "close");
  return status === 0 ? undefined : dir;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
