/** What a declaration is trying to do, as far as its English words show. */
import { wordsOf } from "../../campaign/words.ts";

const list = (words: string) => words.split(" ");

/** Each approach, the words that call for it, and the names that sheets give to the attribute behind it. */
export const APPROACHES = {
  might: {
    verbs: list(
      "attack fight hit strike punch kick smash break force push pull lift haul pry shove grab shoot stab dig open kill slash tackle wrestle swing bash lever heave free rescue",
    ),
    attributes: list("might strength str body"),
  },
  grace: {
    verbs: list(
      "sneak hide climb jump leap dodge steal pick swim row creep slip flee unlock throw hang fix mend repair dive balance",
    ),
    attributes: list("grace dexterity dex agility"),
  },
  wits: {
    verbs: list(
      "search examine inspect investigate study read listen track check look find recall watch explore scan peer rummage see unwrap",
    ),
    attributes: list("wits intelligence int wisdom wis perception"),
  },
  charm: {
    verbs: list(
      "ask talk speak say tell persuade convince question lie bargain threaten plead greet confront comfort chat show give accuse interrogate call shout hello hi",
    ),
    attributes: list("charm charisma cha presence"),
  },
  nerve: { verbs: list("cast pray resist endure brace ring"), attributes: list("nerve will spirit constitution con") },
};
export type Approach = keyof typeof APPROACHES;

const isApproach = (name: string): name is Approach => Object.hasOwn(APPROACHES, name);
const BY_VERB = new Map(
  Object.keys(APPROACHES)
    .filter(isApproach)
    .flatMap((approach) => APPROACHES[approach].verbs.map((verb) => [verb, approach] as const)),
);

const YES_OR_NO = list("is are was were am do does did can could will would has have should may");
const OPEN = list("who what where when why how which");
const GOING = list("go walk head travel return enter visit run hurry cross back move leave follow");
const RISKLESS = list(
  "sit stand smile nod shrug laugh sigh wave bow yawn stretch eat drink sip hum whistle breathe thank thanks",
);
/** So few words can be taken at face value: a place's name, or a direction. */
const BRIEF_WORDS = 5;
/** "I'm going to", "Can I" and the like, which come before what is meant. */
const PREAMBLE =
  /^(?:(?:i|we) (?:m |am |re |are )?(?:going to|gonna|want to|would like to|d like to|ll|will)|(?:can|could|may) (?:i|we)|let s|i|we) (?:just )?/;
const SURVEY =
  /^(?:l|look|(?:(?:take|have) a )?look (?:a?round|about)(?: (?:the )?\w+)?|where am i|where are we|who (?:is|s) here|what (?:do|can) (?:i|we) see)$/;
const HELP = /^(?:help|hint|what (?:now|next)|now what|what (?:can|should|do) (?:i|we) do(?: now| next)?)$/;
const REST = /^(?:rest|sleep|wait|take a (?:short |long )?rest)\b/;

/** The lowest face of a d20 that means yes. */
const ODDS = new Map(Object.entries({ certain: 3, likely: 6, unlikely: 16, doubtful: 19 }));
const EVEN_ODDS = 11;

export type Intent =
  | { kind: "question"; yesFrom: number }
  | { kind: "wonder" | "survey" | "rest" | "help" }
  | { kind: "act"; going: boolean; approach: Approach | undefined; riskless: boolean; brief: boolean };

const approachOf = (word: string) => BY_VERB.get(word) ?? BY_VERB.get(word.replace(/(?:s|ing)$/, ""));

export function intentOf(declaration: string): Intent {
  const whole = wordsOf(declaration).join(" ");
  // In "I'm going to the inn" the going is meant.
  const said = whole.replace(/\bgoing to the\b/, "go to the").replace(PREAMBLE, "");
  const words = said.split(" ");
  const [first = ""] = words;
  const approach = words.map(approachOf).find(Boolean);
  if (SURVEY.test(said) || whole === "") return { kind: "survey" };
  if (HELP.test(said)) return { kind: "help" };
  if (REST.test(said) && !approach) return { kind: "rest" };
  const hasOdds = ODDS.has(/\((?:\w+ )?(\w+)\)/.exec(declaration)?.[1]?.toLowerCase() ?? "");
  // Words in quotation marks are said in the story, not to the oracle.
  if ((hasOdds || declaration.includes("?")) && !/^\s*["“'‘]/.test(declaration)) {
    const yesFrom = words.map((word) => ODDS.get(word)).findLast(Boolean) ?? EVEN_ODDS;
    if (hasOdds || YES_OR_NO.includes(first)) return { kind: "question", yesFrom };
    if (OPEN.includes(first)) return { kind: "wonder" };
  }
  const going = words.some((word) => GOING.includes(word));
  const spoken = /["“]/.test(declaration);
  return {
    kind: "act",
    going,
    approach: approach ?? (spoken ? "charm" : undefined),
    riskless: !approach && !spoken && !going && RISKLESS.includes(first),
    brief: words.length <= BRIEF_WORDS,
  };
}
