export type Interval = { estimate: number; ci95: [number, number] };

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

/** The contract fixes the generator, so that every scorer gives the same interval to the last bit. */
export function bootstrap(values: number[], replicates: number, seed: number, scale = (x: number) => x): Interval {
  let state = seed;
  const draw = () => {
    state = (Math.imul(1664525, state) + 1013904223) >>> 0;
    return values[Math.floor((state / 2 ** 32) * values.length)] ?? Number.NaN;
  };
  const means = Float64Array.from({ length: replicates }, () => mean(values.map(draw))).sort();
  const at = (share: number) => scale(means[Math.floor(replicates * share)] ?? Number.NaN);
  return { estimate: scale(mean(values)), ci95: [at(0.025), at(0.975)] };
}
