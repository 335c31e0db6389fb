import { afterAll, afterEach, beforeAll, onTestFinished, type TestContext } from "vitest";
import { postMortem } from "./post-mortem.ts";
import { Scene, type SceneOptions } from "./scene.ts";

export * from "../../src/rehearsal/steps.ts";
export { plainStage } from "./plain-stage.ts";
export { ACC, programBin, ROOT } from "./programs.ts";
export type { SessionHandle } from "./session.ts";
export { Scene, type SceneOptions };

/** A scene for the running test, closed when it ends. */
export function openScene(options?: SceneOptions) {
  const scene = new Scene(options);
  onTestFinished(async (context) => {
    await explainFailure(scene, context);
    await scene.close();
  });
  return scene.open();
}

/** A scene shared by the tests of a file or a `describe`. It is open from their `beforeAll` on. */
export function sharedScene(options?: SceneOptions) {
  const scene = new Scene(options);
  beforeAll(async () => void (await scene.open()));
  afterEach(({ task }) => explainFailure(scene, { task }));
  afterAll(() => scene.close());
  return scene;
}

async function explainFailure(scene: Scene, { task }: Pick<TestContext, "task">) {
  if (task.result?.state === "fail" && scene.home) console.error(await postMortem(scene));
}
