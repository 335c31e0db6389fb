/** A hint that names the candidate nearest to a mistyped word, if any is near. */
export function didYouMean(typed: string, candidates: string[]): string | undefined {
  const word = typed.toLowerCase();
  const allowed = word.replace(/^-+/, "").length > 4 ? 2 : 1;
  const [best] = candidates
    .filter((candidate) => candidate.length + allowed >= word.length)
    .map((candidate) => {
      const name = candidate.toLowerCase();
      return { candidate, distance: word.length > 2 && name.startsWith(word) ? 1 : editDistance(word, name) };
    })
    .filter(({ distance }) => distance <= allowed)
    .sort((a, b) => a.distance - b.distance);
  return best && `Did you mean ${best.candidate}?`;
}

/** Insertions, deletions, changes and swaps of neighbours each count as one. */
function editDistance(a: string, b: string): number {
  const rows = Array.from({ length: a.length + 1 }, (): number[] => []);
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Number.POSITIVE_INFINITY;
  rows.forEach((row, i) => {
    for (let j = 0; j <= b.length; j++) {
      const change = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : change;
      row[j] = i * j === 0 ? i + j : Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, change, swap);
    }
  });
  return at(a.length, b.length);
}
