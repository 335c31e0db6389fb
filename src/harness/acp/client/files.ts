import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import {
  DEFAULT_MAX_MESSAGE_BYTES,
  type ReadTextFileRequest,
  RequestError,
  type WriteTextFileRequest,
} from "@agentclientprotocol/sdk";

const MAX_READ_MB = 16;
/** Room for the response around the text. */
const ENVELOPE_BYTES = 1024;

/** Where a path really leads, if that is inside the folder. The file need not exist. */
export function placeInside(folder: string, path: string): string | undefined {
  const root = realpathSync(folder);
  const real = realPlace(resolve(folder, path));
  return real?.startsWith(join(root, sep)) ? real : undefined;
}

export function readInside(folder: string, { path, line, limit }: ReadTextFileRequest): string {
  const file = fileInside(folder, path);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw RequestError.resourceNotFound(path);
  if (size > MAX_READ_MB * 2 ** 20) throw RequestError.invalidParams(undefined, `${path} is over ${MAX_READ_MB} MB.`);
  const start = Math.max((line ?? 1) - 1, 0);
  const lines = readFileSync(file, "utf8").split(/(?<=\n)/);
  const text = lines.slice(start, start + (limit ?? lines.length)).join("");
  // A byte of a binary file takes up to six in JSON, and an agent hangs up on a message that is too long.
  if (Buffer.byteLength(JSON.stringify(text)) > DEFAULT_MAX_MESSAGE_BYTES - ENVELOPE_BYTES) {
    throw RequestError.invalidParams(undefined, `${path} is too large to send as text.`);
  }
  return text;
}

export function writeInside(folder: string, { path, content }: WriteTextFileRequest): void {
  const file = fileInside(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

function fileInside(folder: string, path: string): string {
  const file = placeInside(folder, path);
  if (!file) throw RequestError.invalidParams(undefined, `${path} is outside the session's folder, ${folder}.`);
  // A pipe would block for ever.
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
    throw RequestError.invalidParams(undefined, `${path} is not a file.`);
  }
  return file;
}

/** Undefined for a link that leads nowhere, since writing through it would make a file wherever it points. */
function realPlace(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch {
    return undefined;
  }
  const parent = realPlace(dirname(path));
  return parent && join(parent, basename(path));
}
