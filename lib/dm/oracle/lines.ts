/** The oracle's stock lines. They tell how the world answers, and never what a character says, feels or does next. */
import type { CheckOutcome } from "../ruling.ts";
import type { Approach } from "./intent.ts";

export const OUTCOME_LINES: Record<Approach, Record<CheckOutcome, string[]>> = {
  might: {
    success: ["Strength is enough, with some to spare.", "One hard effort does it.", "What stood in the way gives."],
    mixed: [
      "It gives, but slowly and with a din.",
      "It takes three tries, and the third does it.",
      "It is ugly work, but it is done.",
    ],
    failure: ["It does not give an inch.", "The effort goes wide.", "It is stronger than it looked."],
  },
  grace: {
    success: ["It is neatly done.", "The timing is perfect.", "It goes off without a sound."],
    mixed: [
      "It comes off, by a finger's width.",
      "It works, though not quietly.",
      "There is a slip, and then a recovery.",
    ],
    failure: [
      "The footing fails at the worst moment.",
      "It is half a second too late.",
      "It very nearly works, and then does not.",
    ],
  },
  wits: {
    success: [
      "A close look pays.",
      "It does not take long.",
      "The first place is the right place.",
      "It is there, once it is looked for.",
    ],
    mixed: [
      "It takes longer than it should, but something turns up.",
      "Part of the picture comes clear.",
      "The second look finds what the first missed.",
      "It is slow going, but not wasted.",
    ],
    failure: ["Nothing adds up yet.", "The first lead is a false one.", "Whatever is here stays hidden for now."],
  },
  charm: {
    success: [
      "{name} hears it out.",
      "The words find their mark with {name}.",
      "{name} needs little prompting.",
      "It is the right thing to say to {name}.",
    ],
    mixed: [
      "{name} hesitates, then answers.",
      "{name} is slow to answer, but does.",
      "{name} looks about before replying.",
      "It takes a second try to reach {name}.",
    ],
    failure: [
      "{name} is not ready to be moved.",
      "It is the wrong thing to say to {name} just now.",
      "{name} turns the talk aside.",
    ],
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
  "Footsteps are coming, and more than one pair.",
  "The weather is turning.",
  "Somebody else is after the same thing.",
  "A favour will be asked for this.",
  "Something that seemed solid has begun to give.",
];

/** For a campaign with people and places of its own. */
export const ENTANGLEMENTS = [
  "{name} will hear of this.",
  "Trouble is stirring, and it has to do with {name}.",
  "This is just what {name} was waiting for.",
];
export const DISTANT_TROUBLE = [
  "A commotion carries from the direction of {name}.",
  "Somebody slips away toward {name}.",
  "Bad news is on its way from {name}.",
];

/** For a failed check that finds a secret all the same. */
export const LATE = [
  "It takes far longer than it should.",
  "It goes badly at first, and time slips away.",
  "Only after a long false start does it come.",
];

/** For a turn whose every other line would have touched a secret. */
export const SILENCES = ["The moment passes.", "Nothing more comes of it."];

export const HURTS = ["It leaves a bruise.", "It costs some skin.", "That will ache tomorrow."];
export const RISKLESS = ["Nothing stands in the way of that.", "That needs no dice.", "It is easily done."];
export const RESTS = [
  "An hour goes by.",
  "An hour passes, slowly.",
  "The world gets on with an hour of its own business.",
];

export const RECAPPED: Record<CheckOutcome, string> = {
  success: "succeeded",
  mixed: "succeeded at a cost",
  failure: "failed",
};

export const ANSWER_TURNS = {
  Yes: {
    and: ["more so than expected", "there is more to it"],
    but: ["only just", "not for long", "there is a catch"],
  },
  No: { and: ["far from it", "quite the opposite"], but: ["it is a near thing", "that could change"] },
};

export const HELP =
  "The oracle is dice and tables, and reads plain verbs. Look around, go somewhere, talk to someone, search, try something risky, rest, or ask a yes-or-no question.";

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
