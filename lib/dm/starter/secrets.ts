/** The starter adventure's plot. A player who follows the leads meets all of it; one who guesses may cut it short. */
import type { Json, JsonObject } from "../../campaign/json.ts";

const secret = (sealed_id: string, terms: string[], text: string, when: JsonObject, more: JsonObject = {}) => ({
  sealed_id,
  scope: "starter",
  terms,
  payload: { text, when, ...more },
});
export const lead = (until: string, at: string, text: string) => ({ until, at, text });
const set = (record: string, attribute: string, value: Json) => ({ op: "set", record, attribute, value });

/** A step comes whatever the dice say. They decide only what it costs. */
const SURE = { outcome: "any" };
/** Once Oda is found, the trail to her is stale. */
const TRAIL = { ...SURE, unless: ["keeper"] };
const STEP = { advances: "bell" };
const RINGING = { at: "belfry", words: ["ring", "bell", "pull", "toll", "strike", "sound"] };

const CLUES = [
  secret(
    "skiff",
    ["bar towel"],
    "The bundle in the skiff is Oda's oilskin. In its pocket is a blacksmith's file, bright with bronze dust and wrapped in a bar towel from the Heron Inn. A note in her hand says: “Ask Hobb what he was paid.”",
    { at: "quay", by: ["wits", "might", "grace", "nerve"], ...TRAIL },
    { gives: ["file"], leads: [lead("confession", "inn", "talk to Hobb")] },
  ),
  secret(
    "apprentice",
    ["clean gone"],
    "“I went up at dusk to ring it myself,” says Wren, “and the tongue's clean gone out of the bell. Oda knew already, I think. This morning she stood a long time in the Heron Inn, staring at the slate where they chalk up who owes what.”",
    { with: "wren", ...TRAIL },
    { leads: [lead("slate", "inn", "read the slate")] },
  ),
  secret(
    "slate",
    ["forty crowns"],
    "The slate lists the village's small debts, and in one corner, Hobb's own: forty crowns, owed to the reeve. That line has been struck through, and the chalk is fresh. Hobb has stopped drying his mug.",
    { at: "inn", by: ["wits"], ...SURE, unless: ["confession", "keeper"] },
    { leads: [lead("confession", "inn", "talk to Hobb")] },
  ),
  secret(
    "confession",
    ["tore up his debts"],
    "It all comes out of Hobb in a whisper. He cut the tongue from the bell, and Reeve Sallow tore up his debts for it. “I thought it was only a custom,” he says. Oda guessed. At noon she marched off to the Salt Works, alone, to have it out with the reeve, and she has not come back.",
    { with: "hobb", ...TRAIL },
    {
      world: [set("hobb", "description", "Hobb sits on the cellar steps with his head in his hands.")],
      leads: [lead("alibi", "saltworks", "talk to Reeve Sallow"), lead("papers", "saltworks", "search the wagon")],
    },
  ),
  secret(
    "alibi",
    ["large rats"],
    "“The keeper? Gone to her sister's, I believe,” says the reeve. Behind him, something kicks the wall of the shed three times. “Rats,” he says. The kicking is joined by muffled swearing. “Large rats.”",
    { with: "sallow", ...TRAIL },
    { leads: [lead("keeper", "saltworks", "force the padlock")] },
  ),
  secret(
    "papers",
    ["penny an acre"],
    "Under the wagon's seat is a packet of deeds, one for every house in the village. Each sells to the reeve at a penny an acre, “the land being lost to the sea”. They are dated tomorrow. Sister Anwen keeps the parish register, and would know what to do with them.",
    { at: "saltworks", by: ["wits", "grace"], ...SURE },
    {
      gives: ["deeds"],
      world: [set("saltworks", "finds", ["The rest of the load is furniture, packed days ago."])],
      leads: [lead("sworn", "chapel", "show Sister Anwen the deeds")],
    },
  ),
  secret(
    "dumb",
    ["no voice"],
    "The bell swings at a touch, and has no voice. Its hook is scored with file marks. Somebody worked long and hard to take the tongue, and until it is found there will be no ringing.",
    { at: "belfry", unless: ["tongue"], ...SURE },
  ),
];

const REPAIR = [
  secret(
    "keeper",
    ["drowned land"],
    "The hasp comes away and the shed door swings. Oda climbs out, hoarse and furious, as the reeve abandons his wagon and bolts for the hill. “Drowned land sells cheap, and he means to buy,” she says. “He boasted of it. He sank my bell's tongue in the Chapel font!” She takes one step, and her ankle folds.",
    {
      at: "saltworks",
      words: ["padlock", "lock", "shed", "door", "oda"],
      by: ["might", "grace", "wits", "nerve"],
      ...SURE,
    },
    {
      ...STEP,
      world: [
        { op: "clear", record: "sallow", attribute: "location" },
        set("oda", "location", "saltworks"),
        set("oda", "description", "Oda sits on a salt sack, binding her ankle and cursing steadily."),
        set("oda", "rumours", ["“Bell first,” says Oda. “Talk afterwards.”"]),
        set("wren", "rumours", ["“She's alive? Then don't stand here!” says Wren."]),
        set("hobb", "rumours", ["“Tell her I'm sorry,” says Hobb. “From a distance.”"]),
        set("saltworks", "description", "At the Salt Works the shed stands open, and the wagon is going nowhere."),
      ],
      leads: [lead("advice", "saltworks", "talk to Oda"), lead("tongue", "chapel", "search the font")],
    },
  ),
  secret(
    "advice",
    ["bare hook"],
    "“I'll climb no ladders tonight, so listen,” says Oda. “That fool Hobb filed through the pin. Hang the tongue on a bare hook and you'll get one stroke, and break my bell doing it. Brannoch at the Forge can make another. Then pull as if you were owed money.”",
    { with: "oda", after: ["keeper"], unless: ["pin"], ...SURE },
    { leads: [lead("pin", "forge", "talk to Brannoch")] },
  ),
  secret(
    "tongue",
    ["holy water"],
    "Under the font's lid, in a foot of holy water, lies an arm's length of green bronze. It hums when the waves strike the wall. Sister Anwen wraps it in an altar cloth and holds it out. “To the Belfry,” she says, “and not without a good pin from the Forge.”",
    { at: "chapel", by: ["wits", "might", "grace", "nerve"], after: ["keeper"], ...SURE },
    {
      ...STEP,
      gives: ["tongue"],
      world: [set("chapel", "finds", ["Only water remains in the basin. The bell is waiting."])],
      leads: [lead("pin", "forge", "talk to Brannoch")],
    },
  ),
  secret(
    "sworn",
    ["assize"],
    "Sister Anwen reads the deeds twice and says a word that is not in the prayer book. She copies the date into the register, signs it, and blots it hard. “There,” she says. “If we have a village tomorrow, the assize will have him.”",
    { with: "anwen", holding: ["deeds"], ...SURE },
    { world: [set("anwen", "rumours", ["“I have done my part in ink,” says Sister Anwen. “Yours is in bronze.”"])] },
  ),
  secret(
    "pin",
    ["last dry coal"],
    "Brannoch tips his last dry coal on the fire. Twenty blows turn a cart bolt into a pin, and he quenches it in the seawater round his boots. “My file did the harm,” he says, handing it over. “No charge.”",
    { with: "brannoch", after: ["keeper"], ...SURE },
    {
      gives: ["pin"],
      world: [set("brannoch", "rumours", ["“It will hold,” says Brannoch. “Go and ring.”"])],
      leads: [lead("hung", "belfry", "climb up and hang the tongue")],
    },
  ),
  secret(
    "hung",
    ["second sky"],
    "At the top of the ladder the wind is a solid thing. The tongue goes up, wavers, and drops onto its hook. Through the louvres the wave can be seen now, standing over the bay like a second sky. The bell rope swings within reach.",
    { at: "belfry", by: ["might", "grace", "nerve"], after: ["tongue"], holding: ["tongue"], ...SURE },
    {
      ...STEP,
      world: [
        set(
          "belfry",
          "description",
          "The Belfry shudders. Overhead the bell is whole again, and its rope hangs ready.",
        ),
        set("belfry", "finds", ["Nothing is left to do here but ring."]),
      ],
      leads: [lead("peal", "belfry", "ring the bell")],
    },
  ),
];

const SEA_LIES_DOWN =
  "The bell speaks. The note goes out over the water like a hand laid on a dog's neck. The great wave stands, thinks better of it, and lies down.";
const ENDING = { ...STEP, ending: true };

/** The first whose conditions are met is the one that is told. */
const ENDINGS = [
  secret(
    "justice",
    ["in irons"],
    `${SEA_LIES_DOWN} By dawn Merrow End is steaming dry. Reeve Sallow, coming back to count his acres, is met by Sister Anwen with the register, and leaves in irons. Hobb stands the whole village breakfast, and Oda tells everyone that the ringing was a little flat.`,
    { ...RINGING, ...SURE, after: ["hung", "sworn"], holding: ["pin"] },
    ENDING,
  ),
  secret(
    "dawn",
    ["another coast"],
    `${SEA_LIES_DOWN} By dawn Merrow End is steaming dry. With nothing sworn against him, the reeve is soon pricing villages on another coast. Oda has a new lock put on the Belfry, and tells everyone that the ringing was a little flat.`,
    { ...RINGING, ...SURE, after: ["hung"], holding: ["pin"] },
    ENDING,
  ),
  secret(
    "peal",
    ["lip to crown"],
    "The bell speaks once. Then the unpinned tongue leaps its hook and splits the bronze from lip to crown. Once is enough: the great wave sags, and slides back into the dark. Merrow End has a fortnight to cast a new bell. Oda, sweeping up the old one, remarks that it was a little flat.",
    { ...RINGING, ...SURE, after: ["hung"] },
    ENDING,
  ),
];

const OMENS = [
  secret(
    "sluice",
    ["sluice gate"],
    "Word of all this has reached the reeve. Somewhere in the dark a chain rattles: he has had the sluice gate opened, to hurry the sea along.",
    { clock: "wary", unless: ["keeper"] },
    { advances: "tide" },
  ),
  secret(
    "gulls",
    ["Fore Street"],
    "All at once the gulls leave, heading inland. Water is running up the gutters of Fore Street the wrong way.",
    { clock: "tide", filled: 3 },
  ),
  secret(
    "wall",
    ["like a cannon"],
    "Far out, the horizon has grown a ridge. A crack runs down the sea wall with a sound like a cannon. There is very little time.",
    { clock: "tide", filled: 6 },
  ),
  secret(
    "flood",
    ["for a song"],
    "The sea steps over the wall almost gently. Wren's shouting gets everyone up the hill in time, and from there they watch the lamps of Merrow End go out one by one. Next spring a man in a good coat buys the whole bay for a song. On still nights, they say, something down there is still trying to ring.",
    { clock: "tide" },
    { ending: true },
  ),
];

export const SECRETS = [...CLUES, ...REPAIR, ...ENDINGS, ...OMENS];
