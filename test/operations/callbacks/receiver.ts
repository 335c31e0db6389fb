import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Reply = number | "drop" | [status: number, headers: Record<string, string>];

/** A webhook receiver for the running test. It gives these replies in turn, then 200. */
export async function openReceiver(...replies: Reply[]) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    const reply = replies.shift() ?? 200;
    if (reply === "drop") request.socket.destroy();
    else response.writeHead(...[reply].flat()).end(request.headers.authorization);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { posts, url: `http://127.0.0.1:${server.address().port}/hooks/agent` };
}
