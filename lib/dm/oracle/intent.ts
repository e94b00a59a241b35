/** What a declaration is trying to do, as far as its English words show. */
import { wordsOf } from "../../campaign/words.ts";

const list = (words: string) => words.split(" ");

/** Each approach, the words that call for it, and the names that sheets give to the attribute behind it. */
export const APPROACHES = {
  might: {
    verbs: list(
      "attack fight hit strike punch kick smash break force push pull lift haul pry shove grab shoot stab dig",
    ),
    attributes: list("might strength str body"),
  },
  grace: {
    verbs: list("sneak hide climb jump leap dodge steal pick swim row creep slip flee unlock throw"),
    attributes: list("grace dexterity dex agility"),
  },
  wits: {
    verbs: list("search examine inspect investigate study read listen track check look find recall watch explore"),
    attributes: list("wits intelligence int wisdom wis perception"),
  },
  charm: {
    verbs: list("ask talk speak say tell persuade convince question lie bargain threaten plead greet confront comfort"),
    attributes: list("charm charisma cha presence"),
  },
  nerve: { verbs: list("cast pray resist endure brace"), attributes: list("nerve will spirit constitution con") },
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
const GOING = list("go walk head travel return enter visit run hurry cross back");
const SURVEY = /^(?:(?:i|we) )?(?:look(?: a?round| about)?|where am i|where are we|who is here)$/;
const REST = /^(?:(?:i|we) )?(?:rest|sleep|wait|take a (?:short |long )?rest)\b/;

/** The lowest face of a d20 that means yes. */
const ODDS = new Map(Object.entries({ certain: 3, likely: 6, unlikely: 16, doubtful: 19 }));
const EVEN_ODDS = 11;

export type Intent =
  | { kind: "question"; yesFrom: number }
  | { kind: "wonder" | "survey" | "rest" }
  | { kind: "act"; going: boolean; approach: Approach | undefined };

export function intentOf(declaration: string): Intent {
  const words = wordsOf(declaration);
  const [first = ""] = words;
  const said = words.join(" ");
  if (SURVEY.test(said)) return { kind: "survey" };
  if (REST.test(said)) return { kind: "rest" };
  // Words in quotation marks are said in the story, not to the oracle.
  if (declaration.includes("?") && !/^\s*["“'‘]/.test(declaration)) {
    const yesFrom = words.map((word) => ODDS.get(word)).findLast(Boolean) ?? EVEN_ODDS;
    if (YES_OR_NO.includes(first)) return { kind: "question", yesFrom };
    if (OPEN.includes(first)) return { kind: "wonder" };
  }
  const approach = words.map((word) => BY_VERB.get(word) ?? BY_VERB.get(word.replace(/(?:s|ing)$/, ""))).find(Boolean);
  return {
    kind: "act",
    going: words.some((word) => GOING.includes(word)),
    approach: approach ?? (/["“]/.test(declaration) ? "charm" : undefined),
  };
}
