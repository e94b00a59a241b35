import { setTimeout as sleep } from "node:timers/promises";

export interface Timing {
  perSecond: number;
  p50: number;
  p99: number;
}

const percentile = (sorted: number[], share: number) => sorted[Math.floor(sorted.length * share)] ?? Number.NaN;

export const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);

export function timingOf(latencies: number[], elapsedMs: number): Timing {
  const sorted = latencies.toSorted((a, b) => a - b);
  return { perSecond: (1000 * sorted.length) / elapsedMs, p50: percentile(sorted, 0.5), p99: percentile(sorted, 0.99) };
}

export async function timed(act: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

/** Every client acts again as soon as it is answered, until `total` acts have been made. */
export async function together(clients: (() => Promise<unknown>)[], total: number): Promise<Timing> {
  const latencies: number[] = [];
  let left = total;
  const run = async (act: () => Promise<unknown>) => {
    while (left-- > 0) latencies.push(await timed(act));
  };
  return timingOf(latencies, await timed(() => Promise.all(clients.map(run))));
}

/** The acts take turns, so that a slow moment of the machine's falls on all of them alike. */
export async function alternating(acts: (() => Promise<unknown>)[], rounds: number): Promise<Timing[]> {
  const series = acts.map((act) => ({ act, latencies: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { act, latencies } of series) latencies.push(await timed(act));
  return series.map(({ latencies }) =>
    timingOf(
      latencies,
      latencies.reduce((sum, ms) => sum + ms),
    ),
  );
}

/** Acts at a player's pace, with a short rest between, until `load` is over. */
export async function during(act: () => Promise<unknown>, load: Promise<unknown>): Promise<Timing> {
  const latencies: number[] = [];
  let over = false;
  const play = async () => {
    for (; !over; await sleep(10)) latencies.push(await timed(act));
  };
  const end = () => {
    over = true;
  };
  return timingOf(latencies, await timed(() => Promise.all([play(), load.finally(end)])));
}

/** The round whose rate is in the middle. */
export const median = (rounds: Timing[]): Timing =>
  rounds.toSorted((a, b) => a.perSecond - b.perSecond)[rounds.length >> 1] ?? timingOf([], 0);

export const figure = (name: string, amount: number, unit: string): void =>
  console.log(name.padEnd(44), `${amount.toFixed(0).padStart(6)} ${unit}`);

export const ratio = (name: string, ours: number, other: number): void =>
  console.log(name.padEnd(44), `${(ours / other).toFixed(2).padStart(6)}×`);

export function report(name: string, { perSecond, p50, p99 }: Timing): void {
  const figures = [
    `${perSecond.toFixed(0).padStart(6)}/s`,
    `p50 ${p50.toFixed(2).padStart(6)} ms`,
    `p99 ${p99.toFixed(2).padStart(6)} ms`,
  ];
  console.log(name.padEnd(44), figures.join("   "));
}
