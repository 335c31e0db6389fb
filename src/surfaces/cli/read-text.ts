import { createReadStream } from "node:fs";
import { PanewardError } from "../../core/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../core/limits.ts";

/** Room for the longest message, saved as UTF-16. */
const MAX_BYTES = 2 * MAX_MESSAGE_BYTES + 2;

/** A text file as editors save it: UTF-8 or UTF-16, with any line ends. `-` is standard input. */
export async function readText(path: string): Promise<string> {
  const name = path === "-" ? "Standard input" : path;
  const bytes = await readStart(path);
  if (bytes.length > MAX_BYTES) {
    const hint = "Leave it in a file, and tell the agent to read that.";
    throw new PanewardError("usage", `${name} is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`, hint);
  }
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {
    // Guessing at an encoding could change the words, so it is refused below.
  }
  throw new PanewardError("usage", `${name} is not UTF-8 or UTF-16 text.`, "Save it as UTF-8.");
}

/** Stops reading just past the limit, since a pipe may never end. */
async function readStart(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new PanewardError("not_found", `There is no file ${path}.`, "Check the path.");
    throw new PanewardError("failed", `Cannot read ${path}: ${message}`);
  }
  return Buffer.concat(chunks);
}
