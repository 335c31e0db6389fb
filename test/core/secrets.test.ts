import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isSecretFile, maskEvent, maskText } from "../../src/core/secrets.ts";

// Put together here, so that no scanner takes this file for a leak.
const body = "Ab3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6kL9n";
const pem = (text: string) => `-----BEGIN RSA ${"PRIVATE"} KEY-----${text}-----END RSA PRIVATE KEY-----`;

test.each([
  ...["sk-ant-api03-", "sk-proj-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_", "hf_"].map(
    (prefix) => `the key is ${prefix}${body}.`,
  ),
  `https://api.telegram.org/bot123456789:AA${body}/getMe`,
  `eyJhbGciOiJI.eyJ${body}.${body}`,
  `curl -H "Authorization: Bearer ${body}"`,
  `postgres://app:${body}@db/app`,
  `export DB_PASSWORD=${body}`,
  `AWS_SECRET_ACCESS_KEY = ${body}`,
  `{"apiKey": "${body}"}`,
  `{"text":"first\\nghp_${body}"}`,
  `-sk-ant-api03-${body}`,
  `login --token=${body}`,
  pem(`\n${body}\n${body}==\n`),
  pem(`\\n${body}\\n${body}\\n`),
])("masks %j", (text) => {
  expect(maskText(text)).toContain("[masked]");
  expect(maskText(text)).not.toContain(body);
});

test.each([
  "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
  "550e8400-e29b-41d4-a716-446655440000",
  "task-force-on-the-matter-of-2-long-names and sk-learn-is-not-a-key-at-all",
  "const token = readToken(request); password: string;",
  "const MAX_TOKEN = DEFAULT_LIMIT;",
  'API_TOKEN="$FROM_ELSEWHERE" max_tokens=100000',
  "Bearer authentication is used at https://example.com:8080/@scope",
])("leaves %j", (text) => {
  expect(maskText(text)).toBe(text);
});

test("a mask never hides what a command would run", () => {
  for (const command of [
    "API_TOKEN=abcdefgh;rm$IFS-rf$IFS./x > .env",
    'API_TOKEN="abcdefgh$(rm -rf x)" > .env',
    "X=rm; $X -rf x; echo A=1 > .env",
    "source .env; RUN=rm-rf-x make",
    `echo '${pem("'\nrm -rf x\necho '")}'`,
  ]) {
    const { call } = maskEvent({ type: "tool", callId: "1", call: { kind: "command", command } });
    expect(call.command).toMatch(/rm.*-rf.*x/);
  }
});

test("knows secret files from their templates", () => {
  const secret = [".env", "app/.env.local", "prod.env", ".npmrc", "/home/a/.ssh/id_ed25519", "tls.key"];
  const open = [".env.example", "env.ts", "id_ed25519.pub", "src/credentials.ts", "environment"];
  expect([...secret, ...open].filter(isSecretFile)).toEqual(secret);
});

test("masks a secret file's values in every kind of call, inside prompts too", () => {
  const calls = [
    { kind: "write", path: ".env", content: "HOST=plum\n\n# plum\nplumplum==\n" },
    { kind: "edit", path: "a/.env.local", changes: [{ before: "HOST=plum", after: "HOST=plumper" }] },
    { kind: "patch", path: ".env", diff: "@@ -1 +1 @@ HOST=plum\n-HOST=plum\n+HOST=plumper" },
    { kind: "command", command: "echo HOST=plum >> .env" },
    { kind: "other", name: "write_file", input: '{"path":".env","text":"A=1\\nHOST=plum"}' },
  ];
  const prompt = {
    kind: "permission",
    id: "p",
    audience: "person",
    title: "Create .env?",
    text: " 1 HOST=plum",
    calls,
    choices: [],
  };
  const masked = maskEvent({ type: "prompt", prompt });
  expect(JSON.stringify(masked)).not.toContain("plum");
  expect(masked.prompt.calls.slice(0, 3)).toMatchObject([
    { content: "HOST=[masked]\n\n[masked]\n[masked]\n" },
    { changes: [{ before: "HOST=[masked]", after: "HOST=[masked, new]" }] },
    { diff: "@@ -1 +1 @@\n-HOST=[masked]\n+HOST=[masked]" },
  ]);
  expect(prompt.text).toBe(" 1 HOST=plum");
});

test("masking twice changes nothing more", async () => {
  const piece = fc.constantFrom("sk-", "ghp_", body, "TOKEN", "=", '"', " ", "\n", "Bearer ", "://a:", "@");
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const once = maskText(pieces.join(""));
      expect(maskText(once)).toBe(once);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a value of many megabytes is masked like any other", () => {
  for (const start of ["TOKEN=", "ghp_", "Bearer 1"]) expect(maskText(start + "a".repeat(2e7)).length).toBeLessThan(30);
});
