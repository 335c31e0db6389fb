import { nextDigestTime } from "../../../digest/schedule.ts";
import { worthSending } from "../../../digest/verdict.ts";
import { digestPlaces } from "../../../watcher/duties/unattended/send-digests.ts";
import { Git } from "../../../worktree/git.ts";
import { fingerprint } from "../../../worktree/snapshot.ts";
import { defineErrand } from "../define-errand.ts";
import { digestBlocks } from "./blocks.ts";
import { gather } from "./gather.ts";

export default defineErrand(async (context, id) => {
  const { store, caller } = context;
  const places = digestPlaces(store);
  const place = places.get(id);
  const session = store.sessions.get(id);
  if (!place || session.digestEvery === null) return;
  // Moved on first: if what follows fails, the next digest covers this period too.
  const nextAt = nextDigestTime(session.digestEvery);
  places.set(id, { ...place, nextAt }, id);

  const [through, time] = [store.journal.head(), Date.now()];
  const tree = await fingerprint(session.cwd, caller.env).catch(() => null);
  const git = new Git(session.cwd, caller.env);
  const changed = tree && place.fingerprint ? await git.pathsBetween(place.fingerprint, tree).catch(() => null) : null;
  const digest = gather(store, session, { after: place.seq, through, changed, activeSince: place.time });
  store.transaction(() => {
    places.set(id, { seq: through, time, fingerprint: tree, verdict: digest.verdict, nextAt }, id);
    if (!worthSending(digest.verdict, digest.hasNews, place.verdict)) return;
    store.journal.append(id, { type: "digest", blocks: digestBlocks(digest, 8), urgent: true, data: digest });
  });
});
