/** Loaded only when there is a roll: the dice library takes half a second to import. */
import type { AskedRoll } from "../delta.ts";
import { type Roll, verdictOn } from "../receipt.ts";
import { quote, Refusal } from "../refusal.ts";
import { faceOf } from "./faces.ts";
import { boundsOf, type Rolled, rollDice } from "./notation.ts";

const refusal = (detail: string) => new Refusal("invalid_request", `rolls: ${detail}`);

/** The roll that these faces make, which must be exactly as many as the notation calls for. */
export function rollWith(dice: string, faces: number[]): Rolled {
  let used = 0;
  const rolled = rollDice(dice, (sides) => {
    const face = faces[used++];
    if (face === undefined)
      throw refusal(`${quote(dice)} needs more than ${faces.length} faces. Give one for each die, rerolls too.`);
    if (face > sides) throw refusal(`a d${sides} has no face ${face}.`);
    return face;
  });
  if (used < faces.length) throw refusal(`${quote(dice)} rolls ${used} dice, but ${faces.length} faces are given.`);
  return rolled;
}

function physical({ dice, faces, total }: AskedRoll): Rolled | undefined {
  if (faces) {
    const rolled = rollWith(dice, faces);
    if (total === undefined || total === rolled.total) return rolled;
    throw new Refusal("arithmetic", `rolls: those faces make ${rolled.total}, not ${total}. Leave the total out.`);
  }
  if (total === undefined) return undefined;
  const bounds = boundsOf(dice);
  if (bounds && (total < bounds.min || total > bounds.max)) {
    throw new Refusal("arithmetic", `rolls: ${quote(dice)} gives ${bounds.min} to ${bounds.max}, never ${total}.`);
  }
  return { label: undefined, total, dice: [], shown: `${dice} = ${total}` };
}

/** `next` is the number of the first die to draw. */
export function castRolls(asked: AskedRoll[], seed: string | undefined, next: number): Roll[] {
  let n = next;
  const draw = (sides: number) => {
    if (seed === undefined)
      throw refusal('this campaign has not committed to a seed yet. Send a turn with "rotate_seed": true first.');
    return faceOf(seed, n++, sides);
  };
  return asked.map((roll) => {
    const first = n;
    const byHand = physical(roll);
    const { label, total, dice: faces, shown } = byHand ?? rollDice(roll.dice, draw);
    return {
      dice: roll.dice,
      total,
      shown,
      faces,
      ...(label !== undefined && { label }),
      ...(byHand ? { physical: true } : { first }),
      ...verdictOn(total, roll),
    };
  });
}
