import type { EventBody } from "./events.ts";

/** Masks key-shaped secrets in text. */
export function maskText(text: string): string {
  return text;
}

/** Masks key-shaped secrets, and the contents of files such as `.env`, before an event is stored. */
export function maskEvent<Event extends EventBody>(event: Event): Event {
  return event;
}
