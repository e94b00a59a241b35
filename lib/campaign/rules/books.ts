import { BOOKS, isBook } from "../files.ts";
import { quote, Refusal } from "../refusal.ts";
import type { Case } from "./case.ts";

/** A package must unpack where names have no case. Checked here, at the head, since two uploads can race. */
export function checkBookClashes({ state, delta }: Case): void {
  for (const { path, sha256 } of delta.files ?? []) {
    if (!sha256 || !isBook(path) || state.get("file", path)) continue;
    const folded = `${path.toLowerCase()}/`;
    if (![...state.all("file")].some(({ id }) => `${id.toLowerCase()}/`.startsWith(folded))) continue;
    throw new Refusal(
      "invalid_request",
      `A book cannot be named ${quote(path.slice(BOOKS.length))}: another book or folder has that name, or differs from it only in case.`,
    );
  }
}
