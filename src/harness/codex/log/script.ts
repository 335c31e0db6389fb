/** A call of one tool. `input` is undefined where only running the script would tell it. */
interface ScriptCall {
  name: string;
  input: unknown;
}

export interface Script {
  calls: ScriptCall[];
  /** Whether it has no branch, loop or function, so that each call is made once. */
  straight: boolean;
  /** Whether it only makes these calls, with literals, and prints their results. Any other script may hide a call. */
  plain: boolean;
}

/** What is never closed is a token too, so that no text is read twice. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?|`[^`\\]*(?:\\[\s\S][^`\\]*)*`?|[\w$]+|=>|&&|\|\||\S/g;
const ESCAPE = /\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.)|[\s\S])/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0" };
const BRANCHES = new Set(["if", "for", "while", "switch", "catch", "function", "?", "&&", "||"]);
/** The only functions that a plain script calls, beside the tools. */
const WRAPPERS = [["text"], ["JSON", ".", "stringify"], ["Promise", ".", "all"], ["Promise", ".", "allSettled"]];
const RESERVED = new Set(["tools", "text", "JSON", "Promise", "String"]);
const ENDS_A_VALUE = /^([,;)\]}]|const|let|await|text|)$/;
const MAX_DEPTH = 8;

/**
 * Finds the tool calls in the JavaScript that a model wrote for Codex's `exec` tool, without running it.
 * The log has nothing else on a call that still runs or waits for approval. Only literals are understood.
 */
export function readScript(source: string): Script {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = new Map<string, string>();
  const mentions = Map.groupBy(
    tokens.filter(
      (_, index) => tokens[index - 1] !== "." && !(tokens[index + 1] === ":" && /^[{,]$/.test(tokens[index - 1] ?? "")),
    ),
    (token) => token,
  );
  const calls: ScriptCall[] = [];
  let at = 0;

  const take = (...expected: string[]): boolean => {
    const found = expected.every((token, offset) => tokens[at + offset] === token);
    if (found) at += expected.length;
    return found;
  };

  function list(close: string, entry: () => unknown): unknown[] | undefined {
    const entries: unknown[] = [];
    while (!take(close)) {
      const next = entry();
      if (next === undefined) return undefined;
      entries.push(next);
      take(",");
    }
    return entries;
  }

  function property(depth: number): [string, unknown] | undefined {
    const name = tokens[at++] ?? "";
    const content = take(":") ? value(depth) : constants.get(name);
    return content === undefined ? undefined : [stringIn(name) ?? name, content];
  }

  function literal(depth: number): unknown {
    if (take("[")) return list("]", () => value(depth));
    if (take("{")) {
      const entries = list("}", () => property(depth));
      return entries && Object.fromEntries(entries as [string, unknown][]);
    }
    const raw = take("String", ".", "raw");
    const token = tokens[at] ?? "";
    const found = /^(\d+|true|false|null)$/.test(token) ? token : (stringIn(token, raw) ?? constants.get(token));
    if (found !== undefined) at++;
    return found;
  }

  function value(depth: number): unknown {
    const found = depth < MAX_DEPTH ? literal(depth + 1) : undefined;
    return ENDS_A_VALUE.test(tokens[at] ?? "") ? found : undefined;
  }

  function takeName(): boolean {
    return /^[\w$]+$/.test(tokens[at++] ?? "");
  }

  function plainTerm(depth: number): boolean {
    take("await");
    if (take("tools", ".")) return takeName() && take("(") && (take(")") || (value(0) !== undefined && take(")")));
    if (WRAPPERS.some((wrapper) => take(...wrapper, "("))) return plainExpression(depth) && take(")");
    if (take("[")) return list("]", () => plainExpression(depth) || undefined) !== undefined;
    const start = at;
    if (literal(depth) !== undefined) return true;
    at = start;
    while (takeName()) if (!take(".")) return true;
    return false;
  }

  function plainExpression(depth: number): boolean {
    return depth < MAX_DEPTH && plainTerm(depth + 1) && ENDS_A_VALUE.test(tokens[at] ?? "");
  }

  function isPlain(): boolean {
    for (at = 0; at < tokens.length; take(";")) {
      if (take("const") && (RESERVED.has(tokens[at] ?? "") || !takeName() || !take("="))) return false;
      if (!plainExpression(0)) return false;
    }
    return true;
  }

  for (const [index, token] of tokens.entries()) {
    const name = tokens[index + (token === "const" ? 1 : 2)] ?? "";
    at = index + 1;
    if (token === "const" && take(name, "=")) {
      const content = value(0);
      // An object can be changed later, and a name that comes up more than twice may be declared again.
      if (typeof content === "string" && mentions.get(name)?.length === 2) constants.set(name, content);
    } else if (token === "tools" && take(".", name, "(")) {
      calls.push({ name, input: value(0) });
    }
  }
  return { calls, straight: !tokens.some((token) => token === "=>" || BRANCHES.has(token)), plain: isPlain() };
}

function stringIn(token: string, raw = false): string | undefined {
  if (!/^(["'`]).*\1$/s.test(token) || isComputedTemplate(token)) return undefined;
  const content = token.slice(1, -1);
  if (raw) return content;
  return content.replace(ESCAPE, (_, point, unit, byte, letter = "") => {
    const code = point ?? unit ?? byte;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
  });
}

function isComputedTemplate(token: string): boolean {
  return token.startsWith("`") && token.replace(/\\[\s\S]/g, "").includes("${");
}
