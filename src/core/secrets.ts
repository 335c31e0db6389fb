import type { EventBody } from "./events.ts";
import type { ToolCall } from "./tool-call.ts";

const MASK = "[masked]";

// No pattern can read far and then fail, so masking takes linear time.
// None takes in white space or shell syntax: a mask must never hide what a command would run.
const KEY_SHAPES = [
  /(?:sk|rk)[-_](?=[\w-]{0,200}[A-Z\d])[\w-]{20}/,
  /(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[a-zA-Z\d]{30})|hf_(?=[a-zA-Z\d]{30})|gsk_|whsec_|dop_v1_)[\w-]{20}/,
  /(?:xai-|pypi-)(?=[\w-]{0,40}[A-Z])[\w-]{40}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /(?:AIza|ya29\.)[\w-]{30}/,
  /SG\.[\w-]{20,64}\.[\w-]{20}/,
  /eyJ[\w-]{8,256}\.eyJ[\w-]*\.?/,
  /(?:bot)?\d{8,10}:AA[\w-]{30}/,
];
const KEY = new RegExp(
  `(?:(?<!\\w-?)|(?<=\\\\[nt]))(?:${KEY_SHAPES.map((shape) => shape.source).join("|")})[\\w-]*`,
  "g",
);
const AUTHORIZATION = /\b(Bearer |Authorization: Basic )(?=[\w.~+/-]{0,200}[\d=])[\w.~+/=-]{12}[\w.~+/=-]*/gi;
const URL_PASSWORD = /(:\/\/[\w.%+-]*:)[\w.%+~!*=,-]+(?=@)/g;
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:(?:\s|\\n){1,40}-?[\w+/=]{16,8192}){1,500}/g;
const ASSIGNMENT = /(?<![\w-])([\w-]+)(["']?[ \t]{0,8}[=:][ \t]{0,8}["']?)/g;
const VALUE_END = /[\s"'`;&|<>(){}[\]\\,]|(?<!\w)\$|\$(?!\w)|$/g;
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
      return writesSecretFile(item.command) ? { ...item, command: maskVariables(item.command) } : item;
    case "other":
      return namesSecretFile(item.input) ? { ...item, input: maskVariables(item.input) } : item;
    case "permission":
      if (!item.text || !namesSecretFile(`${item.title} ${item.text}`)) return item;
      return { ...item, text: maskVariables(item.text) };
    default:
      return value;
  }
}

function namesSecretFile(text: string): boolean {
  return text.split(/[\s"'<>|;&()=?]+/).some(isSecretFile);
}

function writesSecretFile(command: string): boolean {
  return [...command.matchAll(/(?:>|\btee(?: -a)? ) ?["']?([^\s"'<>|;&()]+)/g)].some(([, path = ""]) =>
    isSecretFile(path),
  );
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

/** `isSecret` sees the start of each assigned value. */
function maskValues(text: string, isSecret: (name: string, sign: string, value: string) => boolean): string {
  const valueIn = (source: string, start: number): string => {
    VALUE_END.lastIndex = start;
    return source.slice(start, VALUE_END.exec(source)?.index);
  };
  let masked = "";
  let done = 0;
  for (const { 0: whole, 1: name = "", 2: sign = "", index } of text.matchAll(ASSIGNMENT)) {
    const start = index + whole.length;
    if (index < done || !isSecret(name, sign, valueIn(text.slice(start, start + 32), 0))) continue;
    masked += text.slice(done, start) + MASK;
    done = start + valueIn(text, start).length;
  }
  return masked + text.slice(done);
}

/** Every `NAME=value`, but for those that the text goes on to use: they say what it does. */
function maskVariables(text: string): string {
  const used = new Set(Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name]) => name));
  return maskValues(
    text,
    (name, sign, value) => /^=["']?$/.test(sign) && /[A-Z]/.test(name) && !used.has(name) && value !== "",
  );
}

/** A literal under a telling name. `token = readToken()` and `password: string` are code, and stay. */
function looksSecret(name: string, sign: string, value: string): boolean {
  if (value.length < 6 || !SECRET_NAME.test(name)) return false;
  const isVariable = sign === "=" && (name === name.toUpperCase() || name.startsWith("--"));
  return isVariable || /["']$/.test(sign) || (value.length >= 16 && /\d.*\d.*\d/.test(value));
}
