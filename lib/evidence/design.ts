import { type Pack, REPEATS, type Run } from "./shapes.ts";

export type Slot = Pick<Run, "caseId" | "repeat" | "pairId" | "arm" | "order" | "exposure">;

export const nameOf = ({ pairId, arm }: Pick<Slot, "pairId" | "arm">): string => `${pairId}:${arm}`;

/** Every execution of a trial, in the order that it runs. The arms take turns to go first. */
export const slotsOf = ({ cases, track }: Pack): Slot[] =>
  cases.flatMap(({ id: caseId }) =>
    Array.from({ length: REPEATS }, (_, at) => at + 1).flatMap((repeat) =>
      ([1, 2] as const).map((order): Slot => {
        const pair = { caseId, repeat, pairId: `${caseId}-r${repeat}`, order };
        return order % 2 === repeat % 2
          ? { ...pair, arm: "direct", exposure: "direct-delegation" }
          : { ...pair, arm: "treatment", exposure: `strategy:${track}` };
      }),
    ),
  );
