/** The adventure that `turnkeeper play` begins with. Its secrets say when they come out, so the oracle can run it. */
import type { JsonObject } from "../../campaign/json.ts";
import { lead, SECRETS } from "./secrets.ts";

const CHARACTERS = [
  {
    id: "edric",
    name: "Edric Vane",
    pitch: "A tide surveyor who notices what other people step over.",
    attributes: { might: 0, grace: 1, wits: 2, charm: 1, nerve: 1 },
    inventory: { lantern: 1, notebook: 1 },
  },
  {
    id: "pell",
    name: "Pell",
    pitch: "A travelling fiddler to whom people say more than they meant to.",
    attributes: { might: 0, grace: 1, wits: 1, charm: 2, nerve: 1 },
    inventory: { fiddle: 1, flask: 1 },
  },
  {
    id: "tamsin",
    name: "Tamsin Rook",
    pitch: "A salvage diver with a crowbar and no patience for locked doors.",
    attributes: { might: 2, grace: 1, wits: 1, charm: 0, nerve: 1 },
    inventory: { crowbar: 1, rope: 1 },
  },
];

const place = (id: string, name: string, description: string, finds: string[], complications: string[]) => ({
  op: "create",
  id,
  type: "place",
  name,
  attributes: { description, finds, complications },
});

const PLACES = [
  place(
    "quay",
    "the Quay",
    "Black water slaps at the Quay, a hand higher than the almanac allows. The bell-keeper's skiff knocks against the steps, with something bundled under its seat.",
    ["The skiff has told all it can. The rest of the story is in the village."],
    [
      "A wave comes over the steps, cold to the knee.",
      "A mooring parts, and a boat spins off into the dark.",
      "The harbour lamp gutters and dies.",
      "Lobster pots go sailing up the street.",
    ],
  ),
  place(
    "inn",
    "the Heron Inn",
    "Half the village is crammed into the Heron Inn with its bedding. Nobody is drinking, and nobody is talking about the bell. A chalked slate hangs behind the bar.",
    ["Wet boots, full mugs and frightened people. The room has nothing more to tell."],
    [
      "The room goes quiet, and every face turns.",
      "A child wakes and asks why the floor is wet.",
      "Barrels begin to knock together in the cellar.",
      "A man in a good hat slips out by the back.",
    ],
  ),
  place(
    "saltworks",
    "the Salt Works",
    "The pans of the Salt Works lie white under the moon. A loaded wagon stands ready for the high road. Behind it is a brine shed with a new padlock.",
    ["Somebody here knew the water was coming. The wagon and the shed are both worth a closer look."],
    [
      "The yard dog wakes and throws itself against its chain.",
      "The crust of a pan breaks, loud as crockery.",
      "The wagon horse screams at the smell of the sea.",
      "A gust flings salt across the yard, fine as needles.",
      "One after another, the lower pans go under.",
    ],
  ),
  place(
    "chapel",
    "the Chapel",
    "Candles gutter in the Chapel. A painted saint holds back a painted sea, above a stone font with an oak lid.",
    ["There is salt on the flagstones, in the shape of a good boot. Whose, somebody in the village must know."],
    [
      "The wind takes the door, and half the candles with it.",
      "Seawater wells up between the graves outside.",
      "A slate comes through the roof and bursts in the aisle.",
      "The crypt has begun to gurgle.",
    ],
  ),
  place(
    "forge",
    "the Forge",
    "The Forge is the lowest roof in the village, and an inch of sea is already sliding over its floor. The fire is still in.",
    ["Every tool hangs on its own nail. The nail for the big file is empty."],
    [
      "Water finds the hearth, and the room fills with steam.",
      "A rack of horseshoes comes down like a peal of bad bells.",
      "The door floats off its sill.",
    ],
  ),
  place(
    "belfry",
    "the Belfry",
    "The Belfry stands at the end of the sea wall, shaking with each wave. At the top of its ladder hangs the great green bell, with an empty hook where its tongue should be.",
    ["The hook is still empty, and the bell is dumb until its tongue hangs there."],
    [
      "A rung snaps and drops into the surf.",
      "Spray bursts through the louvres and blinds the loft.",
      "The whole tower leans, and slowly rights itself.",
    ],
  ),
];

const person = (id: string, name: string, location: string, description: string, rumours: string[]) => ({
  op: "create",
  id,
  type: "npc",
  name,
  attributes: { location, description, rumours, mystery: true },
});

const PEOPLE = [
  { op: "create", id: "oda", type: "npc", name: "Oda", attributes: { mystery: true } },
  person("wren", "Wren", "quay", "Wren, the keeper's apprentice, sits on a bollard and will not go indoors.", [
    "“She never once missed a ringing,” says Wren. “And she had words with the innkeeper on Sunday.”",
  ]),
  person("hobb", "Hobb the innkeeper", "inn", "Hobb the innkeeper has been drying the same mug for some time.", [
    "“I've said my piece,” Hobb mutters. “The Salt Works. Go, before I lose my nerve.”",
  ]),
  person("sallow", "Reeve Sallow", "saltworks", "Reeve Sallow is checking the wagon's ropes, dressed for a journey.", [
    "“Bells do not move oceans,” says the reeve, with a glance toward the Chapel.",
  ]),
  person(
    "brannoch",
    "Brannoch the smith",
    "forge",
    "Brannoch the smith is lifting his tools to the rafters, one by one.",
    [
      "“Hobb borrowed my big file,” says Brannoch. “What does an innkeeper want with that? Find Oda, and I'll make whatever she needs.”",
    ],
  ),
  person("anwen", "Sister Anwen", "chapel", "Sister Anwen is carrying the parish books up to the gallery.", [
    "“Our reeve came to pray yesterday,” says Sister Anwen. “He never has before. Hobb waited outside.”",
  ]),
];

const FIRST_LEADS = [lead("skiff", "quay", "search the skiff"), lead("apprentice", "quay", "talk to Wren")];

const OPENING = `For three hundred years the village of Merrow End has rung its bell at every spring tide, and for three hundred years the sea has stopped at the wall.

Tonight is the highest tide of the year. The bell has not rung, and Oda, who keeps it, is missing.

You are on the Quay, where her skiff knocks against the steps with something bundled under its seat. Her apprentice, Wren, is watching you. Behind you lie the Heron Inn, the Chapel, the Forge and the Salt Works, and out along the wall, the Belfry.

Try “I search the skiff”, “I talk to Wren” or “I look around”.`;

const PRIMER = `# Running this adventure

A short mystery against a rising tide. Keep it brisk, salty and humane; nobody need die.

The truth: Reeve Sallow means to let the village flood and buy it cheap. He had Hobb cut out the bell's tongue, hid it in the font, and locked Oda in the brine shed when she faced him. To save the village, free Oda, fetch the tongue, hang it and ring. A pin from Brannoch saves the bell too, and the deeds, shown to Sister Anwen, convict the reeve.

Wren is fierce and frightened. Hobb is ashamed and wants to be asked. Sallow is smooth, and runs before he fights. Anwen is dry, Brannoch slow and exact, and Oda is never satisfied.

- Checks are 2d6 plus an attribute: 10 succeeds, and 7 is mixed. Fitting gear adds 1.
- Each secret's \`when\` says where or from whom it can be learned, and what must come first. Reveal it on any fair attempt that does not fail, or even one that does if its \`outcome\` is "any". Hand over what it \`gives\`, make its \`world\` changes, and add one to the clock that it \`advances\`.
- End each turn on something to do. A revealed secret's \`leads\` say what.
- A failure, or a long delay, fills one segment of the \`tide\` clock. Any check short of success fills one of the hidden \`wary\` clock. Reveal the secrets that wait on them.
- When a secret marked \`ending\` comes out, set the phase to Ended. Of justice, dawn and peal, use the first that fits.
`;

const clock = (progress_id: string, model_type: string, title: string, state: JsonObject) => ({
  progress_id,
  model_type,
  title,
  owner_id: "world",
  state,
});

const genesis: JsonObject = {
  status_patch: { phase: "Nightfall", location: "the Quay", campaign_time: { axis: "night", elapsed_minutes: 0 } },
  world: [
    ...CHARACTERS.map(({ id, name, pitch, attributes, inventory }) => ({
      op: "create",
      id,
      type: "character",
      name,
      attributes: { ...attributes, hp: 4, max_hp: 4, description: pitch },
      inventory,
    })),
    ...PLACES,
    ...PEOPLE,
    { op: "set", record: "quay", attribute: "leads", value: FIRST_LEADS },
  ],
  project_updates: [
    clock("tide", "COUNTDOWN_DEADLINE", "The spring tide", { filled: 0, segments: 8 }),
    clock("bell", "STAGED_PROJECT", "Ring the bell", { done: 0, of: 4 }),
  ],
  hidden: {
    project_updates: [clock("wary", "PRESSURE_ESCALATION", "Sallow takes fright", { filled: 0, segments: 4 })],
  },
  seal: SECRETS,
  recap_append:
    "The highest tide of the year is coming to Merrow End. Its bell is silent, and Oda the keeper is missing.",
};

export const STARTER = {
  title: "The Bell at Merrow End",
  opening: OPENING,
  primer: PRIMER,
  genesis,
  characters: CHARACTERS.map(({ id, name }) => ({ id, name })),
};
