/**
 * The first code in each sandbox. Given the host's one function, it builds the script's globals, and returns
 * the function through which the host hands in the script and then each call's outcome.
 */
export const PRELUDE = `(post, setup) => {
  const { parse, stringify } = JSON;
  const { names, args } = parse(setup);
  const send = (message) => post(stringify(message));
  const waiting = new Map();
  let lastId = 0;

  const caller = (name) => (input) => new Promise((resolve, reject) => {
    const id = ++lastId;
    const error = new Error(); // Made now, so that its stack names the line of the call.
    waiting.set(id, (reply) => (reply.error ? reject(Object.assign(error, reply.error)) : resolve(reply.value)));
    send({ kind: "call", id, name, input });
  });
  const acc = Object.fromEntries(names.map((name) => [name, caller(name)]));

  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value));
  const log = (...values) => send({ kind: "log", text: values.map(show).join(" ") });
  Object.assign(globalThis, acc, { acc, args, console: { log, info: log, warn: log, error: log, debug: log } });

  const start = (script) => script()
    .then((value) => send({ kind: "return", value }))
    .catch((thrown) => {
      const { code, hint, stack, message = show(thrown) } = thrown ?? {};
      send({ kind: "throw", error: { code, hint, stack, message } });
    });

  return (message) => {
    if (typeof message === "function") return start(message);
    const reply = parse(message);
    waiting.get(reply.id)(reply);
    waiting.delete(reply.id);
  };
}`;
