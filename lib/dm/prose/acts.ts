/** A kind of thing that only a character's player may have them do. */
export type Act = {
  /** Completes "this … a player's character". */
  does: string;
  /** Matches at the start of what follows the subject. */
  predicate: RegExp;
  /** A declaration that matches has chosen it. */
  declaredBy?: RegExp;
  /** Whether it is also fair when its object is what the player declared: "decide to open the door". */
  byObject?: boolean;
};

/** A pattern for the base, -s and -ed forms of regular verbs, then any irregular forms. */
function verbs(regular: string, irregular = ""): string {
  const forms = regular.split(" ").map((verb) => {
    if (/[^aeiou]y$/.test(verb)) return `${verb.slice(0, -1)}(?:y|ies|ied)`;
    return verb.endsWith("e") ? `${verb}[sd]?` : `${verb}(?:e?s|${verb.at(-1)}?ed)?`;
  });
  return `(?:${[...forms, ...(irregular === "" ? [] : [irregular])].join("|")})\\b`;
}

const SAYS = verbs(
  "say ask reply answer whisper shout mutter murmur tell explain exclaim declare announce insist admit confess yell retort respond demand plead boast apologize apologise thank",
  "said|told|(?:calls?|cry|cries|blurts?) out",
);
/** Verbs that mean speech only beside a quotation. */
export const TAGS = `(?:${SAYS}|${verbs("add call cry growl hiss snap breathe offer begin continue repeat manage stammer sigh laugh think snarl promise agree warn venture counter", "thought|began")})`;

const FEELINGS =
  "afraid|scared|frightened|terrified|angry|furious|sad|happy|glad|relieved|ashamed|guilty|proud|jealous|nervous|anxious|uneasy|" +
  "excited|delighted|horrified|disgusted|grateful|hopeful|worried|confident|determined|convinced|tempted|sorry|curious|suspicious";
const EMOTIONS =
  "fear|dread|terror|panic|anger|rage|fury|sadness|sorrow|grief|joy|relief|shame|guilt|pride|jealousy|envy|unease|excitement|" +
  "horror|disgust|gratitude|hope|pity|sympathy|regret|love|hatred|despair|awe|longing|satisfaction|anxiety";
const DEGREE = "(?:(?:so|very|quite|rather|too|more|a little|\\w{2,14}ly) )?";
const WAVE = "(?:(?:an?|the) (?:\\w{2,12} )?(?:wave|surge|pang|stab|rush|flicker|sense|flash|swell|twinge|knot) of )?";
const EMOTION = `${WAVE}(?:(?:an? )?(?:cold|deep|sudden|growing|creeping|old|quiet|fierce|only|nothing but) )?(?<word>${EMOTIONS})\\b`;

/** An emotion as the subject, up to the one whom it takes hold of. */
export const SEIZES = new RegExp(
  `\\b(?<word>${EMOTIONS}) (?:grips|fills|floods|seizes|takes|overwhelms|overcomes|(?:washes|sweeps|comes|settles) over|` +
    "(?:rises|wells|swells|surges|floods|courses|twists|coils)(?: up)? (?:in|inside|within|through)|gnaws at) ",
  "gi",
);

const act = (does: string, predicate: string, rest: Partial<Act> = {}): Act => ({
  does,
  predicate: new RegExp(`^(?:${predicate})`, "i"),
  ...rest,
});

export const ACTS: Act[] = [
  act("speaks for", `(?!tell (?:at a glance|from|by)\\b)${SAYS}(?! nothing| no more)`, {
    declaredBy:
      /["“«?]|(?:^|\s)['‘]|\b(?:say|said|ask|tell|told|talk|speak|repl|answer|whisper|shout|call|yell|explain|greet|thank|persua|convinc|haggl|bargain|negotiat|threat|intimidat|question|interrogat|lie\b|bluff|warn|demand|plead|beg\b|offer|order|insist|admit|confess|apolog|[ie]nquir|introduc|describ|hail|pray|boast|chat|request|mutter|announc|declar)/i,
    byObject: true,
  }),
  act(
    "agrees for",
    `${verbs("agree accept consent promise vow pledge", "swears? (?:to|an oath|that)|nods? (?:in )?(?:agreement|assent)|shakes? on it|(?:strikes?|seals?) (?:a|the) (?:deal|bargain)")}`,
    {
      declaredBy:
        /\b(?:agree|accept|consent|promis|vow|pledg|swear|yes\b|deal\b|nod|shake|sign|pay|buy|take|okay|ok\b|fine\b)/i,
      byObject: true,
    },
  ),
  act("refuses for", verbs("refuse decline reject"), {
    declaredBy: /\b(?:refus|declin|reject|no\b|not\b|never|won['’]t|don['’]t|leave|walk away)/i,
  }),
  act("decides for", verbs("decide choose resolve opt intend", "chose|makes? up (?:your|his|her|their) mind"), {
    declaredBy: /\b(?:decid|choos|chose|pick|resolv|intend)/i,
    byObject: true,
  }),
  act(
    "thinks for",
    `(?!think (?:you|s?he|they) (?:can )?(?:see|hear|smell|glimpse|catch))${verbs("think believe conclude suspect wonder doubt assume", "thought")}`,
    {
      declaredBy: /\b(?:think|believ|conclud|suspect|wonder|doubt|assum|consider|ponder|recall|remember)/i,
    },
  ),
  act(
    "feels for",
    `(?<word>${verbs("want wish hope fear love hate trust distrust regret pity envy resent forgive dread smile grin laugh chuckle weep sob panic", "wept")})`,
  ),
  act("feels for", `(?:feels?|felt|are|is|was|were|grows?|becomes?|['’]re) ${DEGREE}(?<word>${FEELINGS})\\b`),
  act(
    "feels for",
    `(?:feels?|felt|(?:are|is) (?:filled|overcome|seized|gripped) (?:with|by)) ${EMOTION}(?! (?:in|of|on) the)`,
  ),
];
