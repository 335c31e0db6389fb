import { afterAll, afterEach, beforeAll, describe } from "vitest";
import { sharedScene } from "../../rig/index.ts";
import { callbacks } from "./in-gateway/callbacks.ts";
import { commands } from "./in-gateway/commands.ts";
import { conversation } from "./in-gateway/conversation.ts";
import { orchestration } from "./in-gateway/orchestration.ts";
import { restarts } from "./in-gateway/restarts.ts";
import { streaming } from "./in-gateway/streaming.ts";
import { OTHER_OWNER } from "./rig/chat.ts";
import { Gateway } from "./rig/gateway.ts";

// A gateway takes many seconds and a gigabyte to start, so every test that needs one is run from this file.
const scene = sharedScene({ harness: "claude-code", programs: ["claude-code", "openclaw"], git: true });
const gateway = new Gateway(scene);

beforeAll(() => {
  // The gateway keeps the environment that it starts with, and a test opens the stand-in for GitHub later.
  const ssh = { GIT_SSH_COMMAND: `sh ${scene.home.root}/ssh`, GIT_SSH_VARIANT: "simple" };
  Object.assign(scene.env, { GH_TOKEN: "made-up", ...ssh });
  return gateway.open({
    defaultWorkdir: scene.cwd,
    defaultWorktreeStrategy: "off",
    fallbackChannel: `telegram|${OTHER_OWNER}`,
  });
});
afterEach(({ task }) => {
  if (task.result?.state === "fail") console.error(gateway.log.slice(-4000));
});
afterAll(() => gateway.close());

describe("commands", () => commands(gateway));
describe("a conversation", () => conversation(gateway));
describe("streaming", () => streaming(gateway));
describe("the orchestrator", () => orchestration(gateway));
describe("callbacks", () => callbacks(gateway));
describe("restarts", () => restarts(gateway));
