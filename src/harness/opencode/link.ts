// What the driver and the plugin inside OpenCode say to each other, through files in one private folder.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PermissionMode } from "../../core/session.ts";

/** Bound for this run only. No dialog of OpenCode's takes them, which is why paneward never has to press Enter. */
export const KEYS = {
  submit: { tmux: "C-S-F9", binding: "ctrl+shift+f9" },
  order: { tmux: "C-S-F10", binding: "ctrl+shift+f10" },
};

/** What OpenCode has no flags for. */
export interface Launch {
  linkDir: string;
  cwd: string;
  /** Folders outside the project where OpenCode keeps files for its agent. */
  ownFolders: string[];
  conversation: { id: string; action: "create" | "resume" | "fork" };
  plan: boolean;
  model: string | null;
  effort: string | null;
}

export interface PermissionRequest {
  id: string;
  sessionID: string;
  action: string;
  resources: string[];
  /** The patterns that "Always allow" would store. Without any, the dialog does not offer it. */
  save?: string[];
  source?: { messageID: string; id: string };
  metadata?: { files?: { file: string; patch?: string }[] };
}

export interface Form {
  id: string;
  sessionID: string;
  /** `question` for the agent's own; an MCP server's forms have fields of many more types. */
  metadata?: { kind?: string };
  fields: {
    key: string;
    type: string;
    title?: string;
    description?: string;
    options?: { value: string; label: string; description?: string }[];
    custom?: boolean;
  }[];
}

/** What the TUI holds and the database does not. */
export interface View {
  opening?: boolean;
  /** Why the launch cannot be carried out. */
  failure?: string;
  /** The conversation shown last. Absent until the launch has been carried out. */
  sessionId?: string;
  /** The start page is showing, as after `/new`. */
  home?: boolean;
  /** The end of the input box's text, while the box has the keyboard and would send what it holds as a message. */
  draft?: string;
  /** A form is showing, be it the agent's or an MCP server's. */
  inForm?: boolean;
  running?: boolean;
  contextWindow?: number;
  permission?: PermissionRequest;
  form?: Form;
  /** The row of the last plan that was answered. */
  settledPlan?: string;
  done?: { orderId: string; error?: string };
}

/** Each names what it is meant for, so one that comes late or twice does nothing else. */
export type Order =
  | { do: "permit"; request: PermissionRequest; decision: "once" | "always" | "reject"; feedback?: string }
  | { do: "fill"; form: Form; answer: Record<string, string | string[]> }
  | { do: "settle"; plan: string; next?: { agent: "plan" | "build"; text: string } }
  | { do: "rewind"; messageId: string }
  | { do: "review"; target: string }
  | { do: "dispatch"; command: string }
  | { do: "compact" | "interrupt" | "exit" };

interface Notes {
  view: View;
  order: Order & { id: string };
  mode: PermissionMode;
}

export const LINK_FOLDER = "opencode-link";

export function linkDir(sessionDir: string): string {
  return join(sessionDir, LINK_FOLDER);
}

export function readNote<Name extends keyof Notes>(dir: string, name: Name): Notes[Name] | undefined {
  try {
    return JSON.parse(readFileSync(join(dir, name), "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export function writeNote<Name extends keyof Notes>(dir: string, name: Name, note: Notes[Name]): void {
  const path = join(dir, name);
  writeFileSync(`${path}.new`, JSON.stringify(note), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}
