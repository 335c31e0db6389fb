import { expect, test } from "vitest";
import { environmentFor } from "../../src/operations/panes.ts";
import { desk } from "./calling.ts";

test("a pane gets the caller's keys and the session's locations, and nothing of the caller's surroundings", () => {
  const { add, context, store } = desk();
  const session = add({ locations: { PATH: "/as/launched" } });
  const harness = { nestingVariables: /^NESTED$/, locationVariables: ["AGENT_HOME"] };
  const env = { KEY: "k", NESTED: "1", TMUX: "x", GIT_INDEX_FILE: ".git/index", AGENT_HOME: "/moved", NO_COLOR: "1" };
  expect(environmentFor(context({ env }), harness, session)).toEqual({
    KEY: "k",
    PATH: "/as/launched",
    PANEWARD_STATE_DIR: store.dir,
    PANEWARD_SESSION: session.id,
  });
});
