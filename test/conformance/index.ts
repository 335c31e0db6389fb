import { afterEach, describe } from "vitest";
import type { Harness } from "../../src/core/harness.ts";
import { sharedScene } from "../rig/index.ts";
import { Cast, type Traits } from "./cast.ts";
import { continuation } from "./continuation.ts";
import { controls } from "./controls.ts";
import { cost } from "./cost.ts";
import { crashes } from "./crashes.ts";
import { forms } from "./forms.ts";
import { lifecycle } from "./lifecycle.ts";
import { messages } from "./messages.ts";
import { permissions } from "./permissions.ts";
import { person } from "./person.ts";
import { plans } from "./plans.ts";
import { turns } from "./turns.ts";

const GROUPS = { turns, forms, permissions, plans, person, controls, cost, messages, lifecycle, continuation, crashes };

/** Every promise that paneward makes of a harness, checked through `acc` against the real program. */
export function conformance(harness: Harness, traits: Traits = {}) {
  describe(harness.id, () => {
    // Hooks run last to first, so a failure is explained before its sessions are stopped.
    afterEach(({ task }) => cast.clearUp(task.result?.state === "fail"));
    const scene = sharedScene({
      harness: harness.id,
      ...traits,
      git: true,
      // Every scenario runs in a folder whose name is hard to quote and to turn into a log's path.
      folder: "my app.v2/项目 #1 🚀",
      files: { "notes.txt": "alpha\nbeta\ngamma\n" },
    });
    const cast = new Cast(scene, harness, traits);
    for (const [name, group] of Object.entries(GROUPS)) describe(name, () => group(cast));
  });
}
