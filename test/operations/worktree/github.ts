import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Scene } from "../../rig/index.ts";

const PAGE = 2;

export const FAILED_CHECK = {
  __typename: "CheckRun",
  name: "test",
  conclusion: "FAILURE",
  detailsUrl: "https://github.com/acme/app/actions/runs/5/job/7",
};

export const FAILED_JOB = {
  steps: [
    { name: "Install", conclusion: "success" },
    { name: "Run the tests", conclusion: "failure" },
  ],
  log: [
    ...["##[group]Run npm ci", "##[endgroup]", "added 3 packages"],
    ...["##[group]Run npm test", "##[endgroup]", "\x1b[31mexpected 2, got 3\x1b[0m"],
    ...["##[error]Process completed with exit code 1.", "Post job cleanup.", "Cleaning up orphan processes"],
  ]
    .map((line) => `2026-01-01T00:00:00.0000000Z ${line}`)
    .join("\n"),
};

/** A stand-in for GitHub's API on a unix socket, which the real gh is pointed at, and a real bare remote behind its SSH address. */
export class GitHub {
  pulls = [];
  checks: object[] = [];
  reviews = [];
  comments: object[] = [];
  jobs: Record<string, { steps: object[]; log: string }> = {};
  bare!: string;
  #scene!: Scene;

  async open(scene: Scene) {
    this.#scene = scene;
    const { root, dir } = scene.home;
    const socket = join(root, "github.sock");
    const server = createServer(async (request, response) => {
      const url = new URL(request.url ?? "", "https://api.github.com");
      const body = await text(request);
      let answer =
        url.pathname === "/graphql" ? { data: await this.#graphql(JSON.parse(body)) } : this.#rest(url, body);
      if (Array.isArray(answer)) {
        const page = Number(url.searchParams.get("page") ?? 1);
        url.searchParams.set("page", String(page + 1));
        if (answer.length > page * PAGE) response.setHeader("Link", `<${url}>; rel="next"`);
        answer = answer.slice((page - 1) * PAGE, page * PAGE);
      }
      const plain = typeof answer === "string";
      response.writeHead(answer === undefined ? 404 : 200, {
        "Content-Type": plain ? "text/plain" : "application/json",
      });
      response.end(plain ? answer : JSON.stringify(answer ?? { message: "Not Found" }));
    });
    await once(server.listen(socket), "listening");
    onTestFinished(() => void server.close());

    scene.write(join(dir, ".config/gh/config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
    scene.write(join(root, "ssh"), `for last; do :; done; cd ${root} && exec sh -c "git \${last#git-}"\n`);
    // Should gh ever ignore the socket, it gets no further than a closed port on this machine.
    scene.env.HTTPS_PROXY ??= "http://127.0.0.1:9";
    Object.assign(scene.env, { GH_TOKEN: "made-up", GIT_SSH_COMMAND: `sh ${root}/ssh`, GIT_SSH_VARIANT: "simple" });
    this.bare = join(root, "acme/app.git");
    await scene.git("init", "--bare", this.bare);
    await scene.git("remote", "add", "origin", "git@github.com:acme/app.git");
    await scene.git("push", "--set-upstream", "origin", "main");
    return this;
  }

  git(...args: string[]) {
    return this.#scene.git("-C", this.bare, ...args);
  }

  /** As the "Squash and merge" button does, with the branch deleted afterwards. */
  async squashMerge(pull) {
    pull.headRefOid = await this.git("rev-parse", pull.headRefName);
    const tree = await this.git("merge-tree", "--write-tree", "main", pull.headRefName);
    await this.git(
      "update-ref",
      "refs/heads/main",
      await this.git("commit-tree", tree, "-p", "main", "-m", pull.title),
    );
    await this.git("update-ref", `refs/pull/${pull.number}/head`, pull.headRefOid);
    await this.git("branch", "-D", pull.headRefName);
    pull.state = "MERGED";
  }

  async #graphql({ query, variables }) {
    if (query.includes("createPullRequest")) {
      const number = this.pulls.length + 1;
      const url = `https://github.com/acme/app/pull/${number}`;
      this.pulls.push({ ...variables.input, id: `PR_${number}`, number, url, state: "OPEN" });
      return { createPullRequest: { pullRequest: { id: `PR_${number}`, url } } };
    }
    if (query.includes("pullRequests(")) {
      const head = variables.headBranch ?? variables.headRefName;
      const nodes = this.pulls.filter((pull) => pull.headRefName === head && pull.state === "OPEN");
      return { repository: { pullRequests: { nodes, totalCount: nodes.length, pageInfo: {} } } };
    }
    if (query.includes("pullRequest(")) {
      const pull = this.pulls[variables.pr_number - 1];
      const rollup = { statusCheckRollup: { contexts: { nodes: this.checks, pageInfo: {} } } };
      const pullRequest = {
        ...pull,
        headRefOid: pull.headRefOid ?? (await this.git("rev-parse", pull.headRefName)),
        statusCheckRollup: { nodes: [{ commit: rollup }] },
        reviews: { nodes: this.reviews.map(({ state }) => ({ state })), pageInfo: {} },
      };
      return { repository: { pullRequest } };
    }
    const repository = { id: "R_1", name: "app", owner: { login: "acme" }, defaultBranchRef: { name: "main" } };
    return query.includes("repo_000") ? { viewer: { login: "acme" }, repo_000: repository } : { repository };
  }

  #rest({ pathname }: URL, body: string): unknown {
    const [, edited] = pathname.match(/^\/repos\/acme\/app\/pulls\/(\d+)$/) ?? [];
    if (edited) return Object.assign(this.pulls[Number(edited) - 1], JSON.parse(body));
    const [, job = "", logs] = pathname.match(/^\/repos\/acme\/app\/actions\/jobs\/(\d+)(\/logs)?$/) ?? [];
    if (job) return logs ? this.jobs[job]?.log : this.jobs[job];
    const [, list] = pathname.match(/^\/repos\/acme\/app\/pulls\/\d+\/(reviews|comments)$/) ?? [];
    return list && this[list as "reviews" | "comments"];
  }
}
