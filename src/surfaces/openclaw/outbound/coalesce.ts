import { counted } from "../../../core/text.ts";
import type { Button } from "../host.ts";
import { isChatter, type Note } from "./note.ts";

/** A session's words beyond this many messages behind are skipped, oldest first. */
const MAX_BACKLOG_MESSAGES = 10;
/** Room for a line that says what was skipped, and the gaps around it. */
const FOLD_CHARACTERS = 60;
/** The host turns a step's fence into longer markup, and would split a message that then outgrew the limit. */
const MARKUP_CHARACTERS = 50;

export interface Message {
  text: string;
  buttons?: Button[];
  /** The notes that it stands for, the skipped ones included. */
  notes: Note[];
}

/** The next message for one chat, from its waiting notes (oldest first, at least one). */
export function coalesce(waiting: Note[], limit: number): Message {
  const prompt = waiting.find((note) => note.rank === "prompt");
  const goal = prompt ?? waiting.find((note) => note.rank === "outcome");
  const { sessionId } = goal ?? (waiting[0] as Note);
  const run = waiting
    .slice(0, goal ? waiting.indexOf(goal) + 1 : undefined)
    .filter((note) => note.sessionId === sessionId);
  const message = pack(run, limit);
  // What led up to a prompt goes with it or after it, never ahead of it.
  return prompt && !message.notes.includes(prompt) ? pack([prompt], limit) : message;
}

function pack(run: Note[], limit: number): Message {
  const title = `${(run[0] as Note).title}\n`;
  const kept = mustShow(run, limit);
  let room = limit - title.length - FOLD_CHARACTERS;
  const notes: Note[] = [];
  for (const note of run) {
    const cost = kept.has(note) ? note.text.length + FOLD_CHARACTERS : 0;
    if (cost > room && notes.length > 0) break;
    room -= cost;
    notes.push(note);
    if (note.buttons?.length) break;
  }
  const last = notes.at(-1) as Note;
  // A permission shows the call that it is about.
  const shown = notes.filter(
    ({ rank, text }) => !(rank === "step" && last.rank === "prompt" && last.text.includes(text)),
  );
  for (const step of shown.filter((note) => note.rank === "step").reverse()) {
    room -= step.text.length + MARKUP_CHARACTERS;
    if (room < 0) break;
    kept.add(step);
  }
  return { text: (isChatter(shown[0] as Note) ? title : "") + join(shown, kept), buttons: last.buttons, notes };
}

function mustShow(run: Note[], limit: number): Set<Note> {
  let room = limit * MAX_BACKLOG_MESSAGES;
  return new Set(
    run.toReversed().filter((note) => {
      if (note.rank === "words") room -= note.text.length;
      return !isChatter(note) || (note.rank === "words" && room >= 0);
    }),
  );
}

function join(notes: Note[], kept: Set<Note>): string {
  let text = "";
  let skipped: Note[] = [];
  const fold = (): void => {
    const steps = skipped.filter((note) => note.rank === "step").length;
    const counts = [
      steps && counted(steps, "step"),
      steps < skipped.length && counted(skipped.length - steps, "message"),
    ];
    if (skipped.length > 0) text += `… ${counts.filter(Boolean).join(" and ")} skipped\n`;
    skipped = [];
  };
  for (const note of notes) {
    if (!kept.has(note)) {
      skipped.push(note);
      continue;
    }
    fold();
    // Prose stands apart, or Markdown would draw its neighbours into its last list or quote.
    text += note.rank === "step" ? `${note.text}\n` : `${/[^\n]\n$/.test(text.slice(-2)) ? "\n" : ""}${note.text}\n\n`;
  }
  fold();
  return text.trimEnd();
}
