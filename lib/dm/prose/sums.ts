import { NUMERAL, numberOf, PHRASE_END } from "./numerals.ts";
import { aliases, cite, literal, playerPattern, type Scene } from "./scene.ts";

const HEALTH = "hit[ -]?points?|hp|health(?: points?)?";
const METAL = "gold|silver|copper|platinum";
const MONEY = `(?:(?:${METAL}|golden|brass|tin) )?coins?|(?:${METAL}) (?:pieces?|crowns?|marks?)|pieces? of (?:${METAL})|[gsc]p|shillings?|pence|pennies|ducats?|florins?|(?:${METAL})${PHRASE_END}`;
const HARM = "(?:points? of )?(?:(?!of |to |the |and |can |will |may )[a-z]{3,12} )?damage";
const ALWAYS_A_SUM = new RegExp(`^(?:${HEALTH}|${MONEY}|${HARM})$`, "i");
const IS_HEALTH = new RegExp(`^(?:${HEALTH})$`, "i");

const HAS =
  "(?:['’]re|['’]ve got| (?:now |still |only )?(?:have|has|carry|carries|are|is|stands?|drops?|falls?))" +
  "(?: now| still)?(?: at| to| down to| up to| back to| left with)?";
const GETS =
  /\b(?:gains?|gets?|receives?|finds?|takes?|loses?|spends?|buys?|pockets?|uses?|(?:gives?|hands?|sells?) \S+) $/i;
const ONLY_TALK = /\b(?:offers?|asks?|demands?|bids?|promises?|claims?|names?|proposes?|request)\b/i;
const PRICE = /\b(?:costs?|prices?|charges?|offers?|asks?|demands?|wants?)\b/i;

/** One spelling for a record's key and the prose's word for it. */
function unitKey(unit: string): string {
  const words = unit.toLowerCase().replace(/[_-]/g, " ");
  return IS_HEALTH.test(words) ? "hp" : words.replace(/(?:ies|y)$/, "i").replace(/e?s$|e$/, "");
}

function unitPattern(key: string): string {
  const singular = literal(key.replace(/[_-]/g, " ").replace(/(?<!s)s$/, ""));
  return `${singular.replace(/(?:ie|y)$/, "(?:y|ie)").replace(/e$/, "e?")}(?:e?s)?`;
}

/** Makes a check for sums that nothing holds, or that a character's record contradicts. */
export function sumChecker(scene: Scene): (sentence: string, spoken: (at: number) => boolean) => string[] {
  const tracked = scene.characters.flatMap(({ numbers }) =>
    Object.keys(numbers).filter((key) => /^\p{L}{2}/u.test(key)),
  );
  const unit = `(?<unit>${[HEALTH, MONEY, HARM, ...new Set(tracked.map(unitPattern))].join("|")})\\b`;
  const counted = new RegExp(`(?<n>${NUMERAL})(?: (?:more|extra|fewer))? ?${unit}`, "gi");
  const stated = new RegExp(
    `\\b${unit}(?::| (?:now )?(?:is|are|stands? at|(?:drops?|falls?|rises?) to))(?: now)? (?<n>${NUMERAL})${PHRASE_END}`,
    "gi",
  );
  const player = playerPattern(scene);
  const owner = new RegExp(
    `(?:(?<a>${player})${HAS}|(?:[Ll]eav|[Bb]ring|[Dd]ropp?)(?:es|s|ing) (?<b>${player}) (?:with|at|on|to|down to))(?: only| just)? $`,
    "u",
  );
  const possessor = new RegExp(`(?:(?<a>[Yy]ou)r|(?<b>${player})['’]s) (?:last |remaining )?$`, "u");
  const mentioned = new RegExp(`${player}|\\b[Yy]our\\b`, "u");

  const held = new Set([...scene.numbers, ...scene.rolls.map(({ total }) => total)].map(Math.abs));
  for (const { numbers } of scene.characters) for (const value of Object.values(numbers)) held.add(Math.abs(value));
  const figuresIn = (texts: string[]) =>
    new Set(texts.flatMap((text) => text.match(new RegExp(NUMERAL, "gi")) ?? []).map(numberOf));
  const declared = figuresIn(scene.declarations);
  const prices = figuresIn((scene.accounts ?? []).filter((text) => PRICE.test(text)));

  const recorded = (who: string, word: string) =>
    scene.characters
      .filter(({ name }) => /^you$/i.test(who) || aliases(name).includes(who))
      .flatMap(({ numbers }) => Object.entries(numbers))
      .filter(([key]) => unitKey(key) === unitKey(word))
      .map(([, value]) => value);

  return (sentence, spoken) => {
    const faults: string[] = [];
    const aboutPlayer = mentioned.test(sentence);
    const onlyTalk = ONLY_TALK.test(sentence);
    for (const search of [counted, stated]) {
      for (const { 0: words, index, groups: { n = "", unit = "" } = {} } of sentence.matchAll(search)) {
        const value = numberOf(n);
        const before = sentence.slice(Math.max(0, index - 80), index);
        if (/^one$/i.test(n) && /\b(?:not|no|any|the|every|than) $/i.test(before)) continue;
        const possessed = possessor.exec(before);
        // "Your five coins" may be the five just paid, so only "your coins stand at five" claims a total.
        const claim = search === stated ? possessed : /more|extra|fewer/i.test(words) ? null : owner.exec(before);
        const who = spoken(index) ? undefined : (claim?.groups?.a ?? claim?.groups?.b);
        const record = who === undefined ? [] : recorded(who, unit);
        if (record.length > 0 && !record.includes(value)) {
          faults.push(
            `${cite(`${claim?.[0] ?? ""}${words}`)} contradicts the record, which holds ${record.join(" or ")}. Use that figure, or give none.`,
          );
          continue;
        }
        // Two ropes on a mast are scenery, even where a character carries rope.
        const isSum = ALWAYS_A_SUM.test(unit) || possessed !== null || (aboutPlayer && GETS.test(before));
        // A player's own figure may be talked about, but saying it does not make it change hands.
        const echoed = declared.has(value) && (spoken(index) || (onlyTalk && !GETS.test(before)));
        const quoted =
          prices.has(value) && (spoken(index) || (PRICE.test(sentence) && !aboutPlayer)) && !GETS.test(before);
        if (isSum && !held.has(value) && !echoed && !quoted) {
          faults.push(`${cite(words)} is a sum that the ruling does not hold. Use the ruling's figure, or give none.`);
        }
      }
    }
    return faults;
  };
}
