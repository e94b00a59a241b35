import { isObject, type Json } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import type { Change } from "../state.ts";

const PLAYER_CHOICE =
  /^player(action|dialogue|tactics?|poweruse|belief|conclusion|emotion|priority|allocation|acceptance|intent)$/;

/** The contract's reference engine lets these by, so a package or a GM may have them. An adjudicator may not add one. */
const NEAR_CHOICE =
  /^players?(?:(?:action|dialogue|tactic|poweruse|belief|conclusion|emotion|allocation|acceptance|rejection|intent|intention|decision|choice|thought|feeling)s?|priorit(?:y|ies))$/;

const bare = (key: string): string =>
  key
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Nearly every name is plain lowercase that starts with another letter, and needs no closer look. */
const spells = (choice: RegExp, name: string): boolean => !/^[a-oq-z]/.test(name) && choice.test(bare(name));

const refusal = (name: string) =>
  new Refusal(
    "player_sovereignty",
    `The key ${quote(name)} records a choice that only the player makes. Remove it: the declaration holds what the player chose.`,
  );

export function checkName(name: string): void {
  if (spells(PLAYER_CHOICE, name)) throw refusal(name);
}

/** Refuses a key, at any depth and in any spelling, that records a choice which is the player's to make. */
export function checkKeys(value: Json | undefined): void {
  if (Array.isArray(value)) value.forEach(checkKeys);
  if (!isObject(value)) return;
  for (const key in value) {
    checkName(key);
    checkKeys(value[key]);
  }
}

function keysIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...keysIn(inner)]);
}

const namesIn = (row: Change["after"]): string[] => [
  ...keysIn(row?.body),
  ...(row?.kind === "value" ? [row.body.name] : []),
];

/** A ruling writes back whole what it changes in part, so only a key that is new to its row is the adjudicator's. */
export function checkAddedKeys(changes: Change[]): void {
  for (const { before, after } of changes) {
    const added = namesIn(after).find((name) => spells(NEAR_CHOICE, name) && !namesIn(before).includes(name));
    if (added) throw refusal(added);
  }
}
