import { join } from "node:path";
import { type Agent, Workshop } from "../test/operations/worktree/workshop.ts";
import { Scene } from "../test/rig/scene.ts";
import { median, ms, type Row, timed } from "./row.ts";

/** The size that the goals are set for, then ten times the files, and ten times the worktrees. */
const SHAPES = [
  { fileCount: 20_000, worktrees: 50 },
  { fileCount: 200_000, worktrees: 5 },
  { fileCount: 2000, worktrees: 500 },
];
const RUNS = 5;

export default async function worktreeRows(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const shape of SHAPES) rows.push(...(await repositoryRows(shape)));
  return rows;
}

/** Provisioning, listing and one merge, beside plain git. */
async function repositoryRows({ fileCount, worktrees }: (typeof SHAPES)[number]): Promise<Row[]> {
  const paths = Array.from(
    { length: fileCount },
    (_, index) => `p${index % 20}/d${index % (fileCount / 50)}/f${index}.txt`,
  );
  const files = Object.fromEntries(paths.map((path) => [path, `${path}\n`.repeat(40)]));
  const ignored = { ".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": "KEY=1\n" };
  const scene = await new Scene({ files: { ...files, ...ignored } }).open();
  try {
    await scene.git("init");
    await scene.git("add", "--all");
    await scene.git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Start");
    await scene.git("gc", "--quiet");
    const shop = new Workshop(scene);
    const agents: Agent[] = [];
    const ours: number[] = [];
    const plain: number[] = [];
    for (let index = 0; index < worktrees; index++) {
      const took = await timed(async () => agents.push(await shop.start(`job${index}`)));
      if (index >= RUNS) continue;
      ours.push(took);
      plain.push(await timed(() => scene.git("worktree", "add", join(scene.home.root, `plain${index}`))));
    }

    const hasGoal = worktrees === SHAPES[0].worktrees;
    const statusOfEach = async (): Promise<void> => {
      for (const agent of agents) await agent.git("status", "--porcelain");
    };
    const list = async (what: string): Promise<Row> => {
      const samples: number[] = [];
      for (let run = 0; run < RUNS; run++) samples.push(await timed(() => scene.acc("worktrees")));
      const measured = `median ${ms(median(samples))}, first ${ms(samples[0] ?? 0)}`;
      return {
        what,
        size: `${worktrees} worktrees of ${fileCount} files`,
        measured,
        baseline: `${ms(await timed(statusOfEach))} for \`git status\` in each`,
        goal: hasGoal ? "≤ 1 s" : "none",
        met: !hasGoal || median(samples) <= 1000,
      };
    };
    for (const agent of agents) await agent.finish();
    const untouched = await list("`acc worktrees`, none changed, so that every file is looked at");
    for (const [index, agent] of agents.entries()) {
      agent.write(paths[index] ?? "", "changed\n");
      if (index % 2 === 0) await agent.commit();
      await agent.finish();
    }
    await shop.commit({ "user.txt": "The base has moved on.\n" });
    const changed = await list("`acc worktrees`, half with commits and half with edits");
    const merge = await timed(() => scene.acc("merge", "-s", "job1"));

    const size = `${fileCount} files`;
    const ratio = median(ours) / median(plain);
    return [
      {
        what: "provisioning a worktree",
        size,
        measured: `${ms(median(ours))} (${ratio.toFixed(2)}×)`,
        baseline: `${ms(median(plain))} for \`git worktree add\``,
        goal: hasGoal ? "≤ 1.2×" : "none",
        met: !hasGoal || ratio <= 1.2,
      },
      untouched,
      changed,
      { what: "`acc merge`, with the commit and the removal", size, measured: ms(merge), goal: "none", met: true },
    ];
  } finally {
    await scene.close();
  }
}
