import { hashText } from "../hash.ts";

const RANGE = 2 ** 48;

/** Die number `n` under a seed. Draws from the uneven top of the range are thrown back, so every face is as likely. */
export function faceOf(seed: string, n: number, sides: number): number {
  for (let attempt = 0; ; attempt++) {
    const draw = Number.parseInt(hashText(`${seed}:${n}:${sides}:${attempt}`).slice(0, 12), 16);
    if (draw < RANGE - (RANGE % sides)) return (draw % sides) + 1;
  }
}
