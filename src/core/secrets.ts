import type { EventBody } from "./events.ts";
import type { ToolCall } from "./tool-call.ts";

const MASK = "[masked]";

// Every pattern starts at the edge of a word and reads on without backtracking, so masking takes linear time.
// None takes in white space or shell syntax: a mask must never hide what a command would run.
const KEY_SHAPES = [
  /(?:sk|rk)[-_](?=[\w-]{0,200}[A-Z\d])[\w-]{20,}/,
  /(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[a-zA-Z\d]{30})|hf_(?=[a-zA-Z\d]{30})|gsk_|whsec_|dop_v1_)[\w-]{20,}/,
  /(?:xai-|pypi-)(?=[\w-]{0,40}[A-Z])[\w-]{40,}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?:AIza|ya29\.)[\w-]{30,}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  /(?:bot)?\d{8,10}:AA[\w-]{30,}/,
];
const KEY = new RegExp(`(?<![\\w-])(?:${KEY_SHAPES.map((shape) => shape.source).join("|")})`, "g");
const AUTHORIZATION = /\b(Bearer |Authorization: Basic )(?=[\w.~+/-]{0,200}[\d=])[\w.~+/=-]{12,}/gi;
const URL_PASSWORD = /(:\/\/[\w.%+-]*:)[\w.%+~!*=,-]+(?=@)/g;
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?:\s|\\n)+[-+]?[\w+/=]{16,})+)/g;
const ASSIGNMENT = /(?<![\w-])([\w-]+)(["']?[ \t]{0,8}[=:][ \t]{0,8}["']?)/g;
const VALUE = /[^\s"'`$;&|<>(){}[\]\\,]*/y;
const SECRET_NAME = /(?:secret|token|passw(?:or)?d|passphrase|(?:api|access|secret|private)[_-]?key|_pass|_pwd)$/i;

const SECRET_FILE =
  /(?:^|[\\/])(?:[\w.-]*\.env(?:rc)?|\.env[.-][\w.-]+|\.dev\.vars|\.(?:npmrc|netrc|pypirc|pgpass|git-credentials)|\.?credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml)|id_(?:rsa|dsa|ecdsa|ed25519)|[^\\/]*\.(?:pem|key|tfvars))$/i;
const TEMPLATE_FILE = /\.(?:example|sample|template|dist)$/i;

/** Masks key-shaped secrets in text. */
export function maskText(text: string): string {
  const masked = text
    .replace(PRIVATE_KEY, `$1\n${MASK}`)
    .replace(KEY, MASK)
    .replace(AUTHORIZATION, `$1${MASK}`)
    .replace(URL_PASSWORD, `$1${MASK}`);
  return maskValues(masked, looksSecret);
}

/** Masks key-shaped secrets, and the contents of files such as `.env`, before an event is stored. */
export function maskEvent<Event extends EventBody>(event: Event): Event {
  return maskDeep(event) as Event;
}

/** Whether all of a file's contents are secret, going by its name. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE_FILE.test(path);
}

function maskDeep(value: unknown): unknown {
  if (typeof value === "string") return maskText(value);
  if (Array.isArray(value)) return value.map(maskDeep);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(maskFileContents(value)).map(([key, inner]) => [key, maskDeep(inner)]));
}

/** Any object of an event may be a tool call, or a permission that quotes its dialog. */
function maskFileContents(value: object): object {
  const item = value as ToolCall | { kind: "permission"; title: string; text?: string };
  switch (item.kind) {
    case "write":
      return isSecretFile(item.path) ? { ...item, content: maskLines(item.content) } : item;
    case "edit": {
      if (!isSecretFile(item.path)) return item;
      const changes = item.changes.map(({ before, after }) => {
        // Without a mark of its own, a changed value would drop out of the diff.
        const old = new Set(before.split("\n"));
        return {
          before: maskLines(before),
          after: maskLines(after, (text) => (old.has(text) ? MASK : "[masked, new]")),
        };
      });
      return { ...item, changes };
    }
    case "patch":
      if (!isSecretFile(item.path)) return item;
      return { ...item, diff: item.diff.replace(/^([-+ ]?)(.*)/gm, maskDiffLine) };
    case "command":
      return namesSecretFile(item.command) ? { ...item, command: maskValues(item.command, isAssigned) } : item;
    case "other":
      return namesSecretFile(item.input) ? { ...item, input: maskValues(item.input, isAssigned) } : item;
    case "permission":
      if (!item.text || !namesSecretFile(`${item.title} ${item.text}`)) return item;
      return { ...item, text: maskValues(item.text, isAssigned) };
    default:
      return value;
  }
}

function namesSecretFile(text: string): boolean {
  return text.split(/[\s"'<>|;&()=?]+/).some(isSecretFile);
}

/** Keeps the names of variables, which tell the reader what changed. */
function maskLines(text: string, maskOf: (line: string) => string = () => MASK): string {
  return text
    .split("\n")
    .map(
      (line) =>
        line.trim() && `${/^(?:export )?[A-Za-z_][\w.-]{0,63} ?=(?=[^=])/.exec(line)?.[0] ?? ""}${maskOf(line)}`,
    )
    .join("\n");
}

function maskDiffLine(line: string, sign: string, rest: string): string {
  return /^(?:@@[-+\d, ]*@@|@@$)/.exec(line)?.[0] ?? sign + maskLines(rest);
}

function maskValues(text: string, isSecret: (name: string, sign: string, value: () => string) => boolean): string {
  let masked = "";
  let done = 0;
  for (const { 0: whole, 1: name = "", 2: sign = "", index } of text.matchAll(ASSIGNMENT)) {
    if (index < done) continue;
    const start = index + whole.length;
    const value = (): string => {
      VALUE.lastIndex = start;
      return VALUE.exec(text)?.[0] ?? "";
    };
    if (!isSecret(name, sign, value)) continue;
    masked += text.slice(done, start) + MASK;
    done = start + value().length;
  }
  return masked + text.slice(done);
}

function isAssigned(_name: string, sign: string, value: () => string): boolean {
  return /^=["']?$/.test(sign) && value() !== "";
}

/** A literal under a telling name. `token = readToken()` and `password: string` are code, and stay. */
function looksSecret(name: string, sign: string, value: () => string): boolean {
  if (!SECRET_NAME.test(name)) return false;
  const isLiteral = /["']$/.test(sign) || (sign === "=" && (name === name.toUpperCase() || name.startsWith("--")));
  return isLiteral && value().length >= 6;
}
