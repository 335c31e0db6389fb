/** Stands for a dialog's words in a prompt's key, which is stored unmasked though a command may hold a secret. */
export function fingerprint(words: string): string {
  // Few sessions need it, and loading it costs a watcher most of a megabyte.
  return process.getBuiltinModule("node:crypto").hash("sha256", words);
}
