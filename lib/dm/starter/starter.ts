/** The adventure that `turnkeeper play` begins with. Its secrets say when they come out, so the oracle can run it. */
import type { Json, JsonObject } from "../../campaign/json.ts";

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
    ["A wave comes over the steps, cold to the knee.", "A mooring parts, and a boat spins off into the dark."],
  ),
  place(
    "inn",
    "the Heron Inn",
    "Half the village is crammed into the Heron Inn with its bedding. Nobody is drinking, and nobody is talking about the bell.",
    ["The slate behind the bar shows a year of debts, all wiped off yesterday."],
    ["The room goes quiet, and every face turns.", "A child wakes and asks why the floor is wet."],
  ),
  place(
    "saltworks",
    "the Salt Works",
    "The pans of the Salt Works lie white under the moon. A loaded wagon stands ready for the high road. Behind it is a brine shed with a new padlock.",
    ["The wagon holds furniture, packed days ago. Somebody knew the water was coming."],
    ["The yard dog wakes and throws itself against its chain.", "The crust of a pan breaks, loud as crockery."],
  ),
  place(
    "chapel",
    "the Chapel",
    "Candles gutter in the Chapel. A painted saint holds back a painted sea, above a stone font with an oak lid.",
    ["There is salt on the flagstones, in the shape of a good boot. Whose, somebody in the village must know."],
    ["The wind takes the door, and half the candles with it.", "Seawater wells up between the graves outside."],
  ),
  place(
    "belfry",
    "the Belfry",
    "The Belfry stands at the end of the sea wall, shaking with each wave. At the top of its ladder hangs the great green bell, with an empty hook where its tongue should be.",
    ["The hook is bright with file marks. The tongue was taken, and the bell is dumb until it is found."],
    ["A rung snaps and drops into the surf.", "Spray bursts through the louvres and blinds the loft."],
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
  person("anwen", "Sister Anwen", "chapel", "Sister Anwen is carrying the parish books up to the gallery.", [
    "“Our reeve came to pray yesterday,” says Sister Anwen. “He never has before. Hobb waited outside.”",
  ]),
];

const secret = (sealed_id: string, text: string, when: JsonObject, more: JsonObject = {}) => ({
  sealed_id,
  scope: "starter",
  payload: { text, when, ...more },
});
const STEP = { advances: "bell" };
const set = (record: string, attribute: string, value: Json) => ({ op: "set", record, attribute, value });

const SECRETS = [
  secret(
    "skiff",
    "The bundle in the skiff is Oda's oilskin. In its pocket is a blacksmith's file, wrapped in a bar towel from the Heron Inn, and a note in her hand: “Ask Hobb what he was paid.”",
    { at: "quay" },
  ),
  secret(
    "confession",
    "It all comes out of Hobb in a whisper. He cut the tongue from the bell, and Reeve Sallow tore up his debts for it. Oda guessed. At noon she marched off to the Salt Works, alone, to have it out with the reeve.",
    { at: "inn" },
  ),
  secret(
    "keeper",
    "A fist thumps inside the brine shed, and soon the door is open. Oda climbs out, hoarse and furious, as the reeve bolts for the hill. “Drowned land sells cheap, and he means to buy,” she says. “He boasted of it. He sank my bell's tongue in the Chapel font!”",
    { at: "saltworks" },
    {
      ...STEP,
      world: [
        { op: "clear", record: "sallow", attribute: "location" },
        set("oda", "location", "saltworks"),
        set("oda", "rumours", ["“Font first, then bell,” says Oda. “Talk afterwards.”"]),
        set("saltworks", "description", "The shed door hangs open, and wheel ruts lead away uphill."),
        set("saltworks", "finds", ["Nothing is left here but salt."]),
      ],
    },
  ),
  secret(
    "tongue",
    "Under the font's lid, in a foot of holy water, lies an arm's length of green bronze. It hums when the waves strike the wall. Sister Anwen wraps it in an altar cloth and holds it out. “The Belfry,” she says. “Hang it, and ring.”",
    { at: "chapel", after: ["keeper"] },
    { ...STEP, world: [set("chapel", "finds", ["Only water remains in the basin. The bell is waiting."])] },
  ),
  secret(
    "dawn",
    "The tongue drops onto its hook, and the bell speaks. The note goes out over the water like a hand laid on a dog's neck. The great wave stands, thinks better of it, and lies down. By dawn the streets of Merrow End are steaming dry, the reeve has been found bogged to the axles on the high road, and Oda is telling everyone that the ringing was a little flat.",
    { at: "belfry", after: ["tongue"] },
    { ...STEP, ending: true },
  ),
  secret(
    "gulls",
    "All at once the gulls leave, heading inland. Water is running up the gutters of Fore Street the wrong way.",
    { clock: "tide", filled: 3 },
  ),
  secret(
    "wall",
    "Far out, the horizon has grown a ridge. A crack runs down the sea wall with a sound like a cannon. There is very little time.",
    { clock: "tide", filled: 6 },
  ),
  secret(
    "flood",
    "The sea steps over the wall almost gently. Wren's shouting gets everyone up the hill in time, and from there they watch the lamps of Merrow End go out one by one. Next spring a man in a good coat buys the whole bay for a song. On still nights, they say, something down there is still trying to ring.",
    { clock: "tide" },
    { ending: true },
  ),
];

const OPENING = `For three hundred years the village of Merrow End has rung its bell at every spring tide, and for three hundred years the sea has stopped at the wall.

Tonight is the highest tide of the year. The bell has not rung, and Oda, who keeps it, is missing.

You are on the Quay, where her skiff knocks against the steps with something bundled under its seat. Her apprentice, Wren, is watching you. Behind you lie the Heron Inn, the Chapel and the Salt Works, and out along the wall, the Belfry.

Try “I search the skiff”, “I go to the inn” or “I look around”.`;

const PRIMER = `# Running this adventure

A short mystery against a rising tide. Keep it brisk, salty and humane; nobody need die.

- Checks are 2d6 plus an attribute: 10 succeeds, and 7 is mixed. Fitting gear adds 1.
- Each secret's \`when\` says where it can be learned and what must come first. Reveal it on any fair attempt there that does not fail, make its \`world\` changes, and add one to the clock that it \`advances\`.
- A failure, or a long delay, fills one segment of the \`tide\` clock. Reveal the secrets that wait on it.
- When a secret marked \`ending\` comes out, set the phase to Ended.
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
    ...CHARACTERS.map(({ id, name, attributes, inventory }) => ({
      op: "create",
      id,
      type: "character",
      name,
      attributes: { ...attributes, hp: 4, max_hp: 4 },
      inventory: Object.fromEntries(Object.entries(inventory)),
    })),
    ...PLACES,
    ...PEOPLE,
  ],
  project_updates: [
    clock("tide", "COUNTDOWN_DEADLINE", "The spring tide", { filled: 0, segments: 8 }),
    clock("bell", "STAGED_PROJECT", "Ring the bell", { done: 0, of: 3 }),
  ],
  seal: SECRETS,
  recap_append:
    "The highest tide of the year is coming to Merrow End. Its bell is silent, and Oda the keeper is missing.",
};

export const STARTER = {
  title: "The Bell at Merrow End",
  opening: OPENING,
  primer: PRIMER,
  genesis,
  characters: CHARACTERS.map(({ id, name, pitch }) => ({ id, name, pitch })),
};
