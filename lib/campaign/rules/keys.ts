import { isObject, type Json } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";

const PLAYER_CHOICE =
  /^player(action|dialogue|tactics?|poweruse|belief|conclusion|emotion|priority|allocation|acceptance|intent)$/;

const bare = (key: string): string =>
  key
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export function checkName(name: string): void {
  // Nearly every name is plain lowercase that starts with another letter, and needs no closer look.
  if (/^[a-oq-z]/.test(name) || !PLAYER_CHOICE.test(bare(name))) return;
  throw new Refusal(
    "player_sovereignty",
    `The key ${quote(name)} records a choice that only the player makes. Remove it: the declaration holds what the player chose.`,
  );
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
