/** The oracle's stock lines. They tell how the world answers, and never what a character says, feels or does next. */
import type { CheckOutcome } from "../ruling.ts";
import type { Approach } from "./intent.ts";

export const OUTCOME_LINES: Record<Approach, Record<CheckOutcome, string[]>> = {
  might: {
    success: ["Strength is enough, with some to spare.", "One hard effort does it.", "What stood in the way gives."],
    mixed: ["It gives, but slowly and with a din.", "It takes three tries, and the third does it."],
    failure: ["It does not give an inch.", "The effort goes wide.", "It is stronger than it looked."],
  },
  grace: {
    success: ["It is neatly done.", "The timing is perfect.", "It goes off without a sound."],
    mixed: ["It comes off, by a finger's width.", "It works, though not quietly."],
    failure: ["The footing fails at the worst moment.", "It is half a second too late."],
  },
  wits: {
    success: [
      "A close look pays.",
      "One detail does not fit the rest.",
      "The pattern is there, once it is looked for.",
    ],
    mixed: ["It takes longer than it should, but something turns up.", "Part of the picture comes clear."],
    failure: ["Nothing adds up yet.", "The first lead is a false one.", "Whatever is here stays hidden for now."],
  },
  charm: {
    success: ["{them} hears it out, and warms.", "The words find their mark with {them}."],
    mixed: ["{them} gives ground, grudgingly.", "{them} is slow to answer, but does."],
    failure: ["{them} is not ready to be moved.", "It is the wrong thing to say to {them} just now."],
  },
  nerve: {
    success: ["It works, and cleanly.", "The moment is well chosen, and it comes off.", "Luck holds."],
    mixed: ["It works, after a fashion.", "It comes off, but only just."],
    failure: ["It does not come off.", "Luck is looking the other way.", "It goes wrong almost at once."],
  },
};

export const COMPLICATIONS = [
  "Someone has noticed.",
  "The easy way back is no longer open.",
  "It has left a trail that anyone could follow.",
  "The light is going.",
  "Word of this will travel.",
];

/** For a campaign with people and places of its own. */
export const ENTANGLEMENTS = ["{other} will hear of this.", "Trouble is stirring, and it has to do with {other}."];

export const FINDS = [
  "Somebody was here not long ago, and left in a hurry.",
  "There is a way through that few would notice.",
  "Something has been moved, and put back with care.",
];

export const SPARKS = [
  "an old debt",
  "a broken promise",
  "a recent arrival",
  "something borrowed",
  "a warning ignored",
  "a kindness repaid",
  "a rival's haste",
  "the turn of the weather",
];
