/** One line of the benchmark's table. */
export interface Row {
  what: string;
  size: string;
  measured: string;
  baseline?: string;
  goal: string;
  met: boolean;
}

function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? Number.NaN;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);
export const p95 = (samples: number[]): number => percentile(samples, 0.95);

export function ms(value: number): string {
  return `${value.toFixed(Math.abs(value) < 10 ? 1 : 0)} ms`;
}

export function spread(samples: number[]): string {
  return `median ${ms(median(samples))}, p95 ${ms(p95(samples))}`;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
