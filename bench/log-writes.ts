import { fstatSync, openSync, readSync, watch } from "node:fs";
import { Timeline } from "./timeline.ts";

const WAL = { header: 32, frameHeader: 24 };

/** What reaches these files, and when. Only new bytes are read: this process also times the followers. */
export function observeWrites(paths: string[]): Timeline & { stop(): void } {
  const timeline = new Timeline();
  const watches = paths.map((path) => {
    const newText = (path.endsWith("-wal") ? newFrames : newBytes)(openSync(path, "r"));
    newText();
    return watch(path, () => {
      const at = performance.now();
      timeline.add(newText(), at);
    });
  });
  return Object.assign(timeline, { stop: () => watches.map((each) => each.close()) });
}

function newBytes(file: number): () => string {
  let offset = 0;
  return () => {
    const bytes = readAt(file, offset, fstatSync(file).size - offset);
    offset += bytes.length;
    return bytes.toString("latin1");
  };
}

/** SQLite writes its log over from the top, with a new salt in the header and in each frame. */
function newFrames(file: number): () => string {
  let salt = Buffer.alloc(0);
  let next = 0;
  return () => {
    const header = readAt(file, 0, WAL.header);
    if (!header.subarray(16, 24).equals(salt)) [salt, next] = [header.subarray(16, 24), 0];
    const size = WAL.frameHeader + header.readUInt32BE(8);
    let text = "";
    // A frame's page follows its header, so the last one may have been half written.
    for (next = Math.max(0, next - 1); ; next++) {
      const frame = readAt(file, WAL.header + next * size, size);
      if (!frame.subarray(8, 16).equals(salt)) return text;
      text += frame.toString("latin1");
    }
  };
}

function readAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(file, buffer, { position }));
}
