import * as z from "zod/mini";
import { line } from "../../../core/document.ts";
import { oneLine } from "../../../core/text.ts";
import { defineOperation } from "../../operation.ts";
import { goalView, recentGoals, viewOf } from "./view.ts";

const FINISHED_SHOWN = 20;

export default defineOperation({
  input: z.strictObject({}),
  output: z.object({ goals: z.array(goalView) }),
  examples: ["goal list"],
  async run(_, context) {
    const shown = recentGoals(context).filter(({ unattended }, index) => !unattended.over || index < FINISHED_SHOWN);
    return { goals: shown.map(({ id }) => viewOf(context, id)) };
  },
  present({ goals }) {
    if (goals.length === 0) return [line("There are no goals.", "muted")];
    const rows = goals.map((view) => [
      view.name,
      view.state.replace("_", " "),
      `${view.iteration} of ${view.maxIterations}`,
      oneLine(view.goal, 60),
    ]);
    return [{ kind: "table", head: ["Name", "State", "Iteration", "Goal"], rows }];
  },
});
