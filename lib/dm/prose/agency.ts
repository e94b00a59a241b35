import { ACTS, type Act, SEIZES, TAGS } from "./acts.ts";
import { QUOTED, quotations } from "./quotations.ts";
import { cite, plain, playerPattern, type Scene } from "./scene.ts";

/** How far to look either side of a subject. A fixed reach keeps the check linear. */
const REACH = 120;
const ADVERBS = "(?:(?:\\w{2,14}ly|then|also|now|just|still|both|all|at last|can(?:no|['’])t help but) ){0,3}";
const LEAD = new RegExp(`^ ?${ADVERBS}`, "i");
/** A name elsewhere is an object ("the man behind you nods") or in someone else's clause ("she hopes you agree"). */
const CLAUSE_START = new RegExp(
  `(?:^|[,;:—–(*_\\n${QUOTED}]|\\b(?:and|but|then|so|yet|as|while|now|makes?|last|somehow|\\w{2,14}ly))\\s*$`,
  "i",
);
const SUPPOSED = /\b(?:if|unless|whether|until|should|suppose|provided|either|(?:so|as) long as|as soon as)\b[^,;]*$/i;
/** After one of these, a later verb may belong to someone else: "you watch him turn and smile". */
const NEW_SUBJECT =
  /\b(?:sees?|hears?|watch(?:es)?|notices?|lets?|makes?|finds?|who|which|that|he|she|they|it|can|could|may|might|must|will|would|or|as|while|when|where)\b|[;:—]|(?:,|\band|\bbut) (?:the|an?|his|her|their|its|two|three|both|some\w*) |(?:,|\band|\bbut) \p{Lu}/u;
const FILLER = new Set(
  "the and that with for your you his her their its into from about them him then this".split(" "),
);
const TAG_AFTER = new RegExp(`^,? ?(?:[\\p{L}'’-]{1,20} ){0,4}?${TAGS}`, "u");

const stems = (text: string) =>
  plain(text)
    .split(" ")
    .filter((word) => word.length > 2 && !FILLER.has(word))
    .map(stem);
const stem = (word: string) => word.replace(/(?<=...)(?:ing|ed|es|s|e)$/, "").slice(0, 5);

/** Makes a check for words, choices, thoughts and feelings that a character's player did not declare. */
export function agencyChecker(scene: Scene): (sentence: string, own: string) => string[] {
  const player = playerPattern(scene);
  const subjects = new RegExp(player, "gu");
  const isPlayer = new RegExp(`^(?:${player}|your (?:heart|chest|gut|stomach|mind|veins))`, "u");
  const anyPlayer = new RegExp(player, "u");
  const playerAfter = new RegExp(
    `^,? ?(?:${player} ${ADVERBS}${TAGS}|(?:says|asks|replies|whispers|shouts|mutters|answers|adds|said|asked) (?![Yy]ou)${player}(?!['’]s))`,
    "u",
  );
  const playerBefore = new RegExp(
    `(?:^|[,;${QUOTED}]|\\b(?:and|but|then|Then))\\s*${player}(?: (?:(?!who |and the |, )[\\p{Ll} ]){1,40}? and)? ${ADVERBS}${TAGS}(?: [\\p{L} ]{1,30})?[,:]\\s*$|^\\s*${player}:\\s*$`,
    "u",
  );

  const declared = scene.declarations.map((text) => ` ${plain(text)} `);
  const declaredStems = new Set(scene.declarations.flatMap(stems));
  const declaredSpeech = new Set(
    scene.declarations.flatMap((text) => quotations(text).map(({ start, end }) => plain(text.slice(start, end)))),
  );
  const chosen = new Set(ACTS.filter(({ declaredBy }) => scene.declarations.some((text) => declaredBy?.test(text))));

  function isDeclared(act: Act, match: RegExpExecArray): boolean {
    const word = match.groups?.word;
    if (word !== undefined) return declaredStems.has(stem(word.toLowerCase()));
    if (chosen.has(act)) return true;
    const object = stems(match.input.slice(match[0].length).split(/[,.;]| and /)[0] ?? "");
    const shared = object.filter((part) => declaredStems.has(part)).length;
    return act.byObject === true && shared > 0 && shared * 2 >= object.length;
  }

  function undeclared(predicate: string): Act | undefined {
    const words = predicate.replace(LEAD, "");
    return ACTS.find((act) => {
      const match = act.predicate.exec(words);
      return match !== null && !isDeclared(act, match);
    });
  }

  function narratedAct(own: string): string | undefined {
    for (const { 0: subject, index } of own.matchAll(subjects)) {
      const before = own.slice(Math.max(0, index - REACH), index);
      if (!CLAUSE_START.test(before) || SUPPOSED.test(before)) continue;
      const rest = own.slice(index + subject.length, index + subject.length + REACH);
      if (/^['’]s/.test(rest)) continue;
      // A tag on a quotation stands or falls with the quoted words.
      if (before.trimEnd().endsWith(QUOTED) || playerBefore.test(subject + rest.split(QUOTED)[0])) continue;
      const first = undeclared(rest);
      if (first) return first.does;
      for (const joint of rest.matchAll(/,? (?:and|but|then) |, /g)) {
        if (NEW_SUBJECT.test(rest.slice(0, joint.index + 1))) break;
        const predicate = rest.slice(joint.index + joint[0].length);
        const verb = /^\w+/.exec(predicate.replace(LEAD, ""))?.[0] ?? "";
        // The verb must agree with this subject, and "and hope fades" has a subject of its own.
        if (/[^s]s$/.test(verb) === /^you$/i.test(subject) || /^(?:hope|fear|love|panic|doubt|dread|trust)$/.test(verb))
          continue;
        const later = undeclared(predicate);
        if (later) return later.does;
      }
    }
    for (const match of own.matchAll(SEIZES)) {
      const end = match.index + match[0].length;
      const isOwn = declaredStems.has(stem(match.groups?.word?.toLowerCase() ?? ""));
      if (!isOwn && isPlayer.test(own.slice(end, end + REACH))) return "feels for";
    }
    return undefined;
  }

  function speechFaults(sentence: string, own: string): string[] {
    const faults: string[] = [];
    for (const { 0: mask, index } of own.matchAll(new RegExp(`${QUOTED}+`, "g"))) {
      const end = index + mask.length;
      const quote = sentence.slice(index, end);
      const words = plain(quote);
      const before = own.slice(Math.max(0, index - REACH), index);
      // After a full stop inside the marks, a capital starts a new sentence: `"Go." You ask why.`
      const after = /\..$/.test(quote) && /^ \p{Lu}/u.test(own.slice(end, end + 2)) ? "" : own.slice(end, end + REACH);
      const resumed = before.split(QUOTED).at(-1) ?? "";
      const byPlayer =
        (playerAfter.test(after) && !after.startsWith(" You")) ||
        playerBefore.test(before) ||
        (before.includes(QUOTED) && playerAfter.test(resumed));
      if (byPlayer && !declared.some((text) => text.includes(` ${words} `))) {
        faults.push(
          `${cite(quote)} puts words in the mouth of a player's character. Quote only what the declaration says, exactly, or cut the line.`,
        );
      }
      const tag = byPlayer ? undefined : TAG_AFTER.exec(after)?.[0];
      if (tag && declaredSpeech.has(words) && words.split(" ").length > 2) {
        // A pronoun may well be the character.
        if (anyPlayer.test(tag) || /\b(?:s?he|they|repeat\w*)\b/i.test(tag)) continue;
        faults.push(
          `${cite(quote + tag)} gives a player's words to someone else. Keep them with the character who said them.`,
        );
      }
    }
    return faults;
  }

  return (sentence, own) => {
    const faults = speechFaults(sentence, own);
    // A question leaves the choice with the player.
    const does = /\?[)*_]*$/.test(own.slice(-4)) ? undefined : narratedAct(own);
    if (does !== undefined) {
      faults.push(
        `${cite(sentence)} ${does} a player's character, beyond what was declared. Tell only what they perceive and what happens to them, and leave their response to the player.`,
      );
    }
    return faults;
  };
}
