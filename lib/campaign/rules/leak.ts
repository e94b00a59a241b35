/** Visible text may not repeat a secret. */
import type { Draft } from "../draft.ts";
import type { History } from "../history.ts";
import type { Json, JsonObject } from "../json.ts";
import { receiptOf } from "../receipt.ts";
import { Refusal } from "../refusal.ts";
import type { Opened, Row } from "../rows.ts";
import { commitmentTo, open } from "../secrets/commitment.ts";
import { SecretIndex, type Telltale, telltalesOf } from "../secrets/phrases.ts";
import type { State } from "../state.ts";
import type { Entry } from "../transaction.ts";
import { PhraseFinder, phraseOf, textsIn, writtenIn } from "../words.ts";
import { type Case, isPlayers } from "./case.ts";

const ALWAYS = Number.NEGATIVE_INFINITY;

interface Match extends Telltale {
  where: string;
}

const openedTexts = (opened: Opened[] = []): string[] => opened.flatMap(({ id, body }) => writtenIn(body, [id]));

export const rowTexts = (row: Row): string[] => writtenIn(row.body, [row.id]);

/** All that a reader of the log can read in an entry. Another engine's delta and receipt could have any shape. */
export function entryTexts(entry: Entry): string[] {
  const receipt = receiptOf(entry);
  const texts = textsIn([
    entry.turn_id,
    entry.declaration,
    entry.phase_after,
    entry.campaign_time_after,
    entry.source_references,
  ]);
  if (!receipt) return textsIn([entry.domain_delta, entry.validation_receipt], true, texts);
  return writtenIn(
    [entry.domain_delta, receipt.narration ?? null, receipt.campaign?.title ?? null, openedTexts(receipt.opened)],
    texts,
  );
}

function visibleTexts(
  { turn }: Case,
  { reveal, ...shown }: JsonObject,
  title: string | undefined,
): [string, string[]][] {
  const isOurRuling = turn.adjudicated && turn.ruled_by && !turn.ruled_elsewhere;
  const fields: [string, Json | undefined][] = [
    ["narration", turn.narration],
    ["phase_after", turn.phase_after],
    ["campaign_time_after", turn.campaign_time_after],
    // The server's own name for its adjudicator says nothing, even if a secret is about an oracle.
    ["ruled_by", isOurRuling ? null : turn.ruled_by],
    ["title", title],
    // A player's guess is never refused: the refusal would confirm it.
    ["declaration", isPlayers(turn) ? null : turn.declaration],
    ["turn_id", turn.entered_by === "player" ? null : turn.turn_id],
  ];
  const texts = fields.map(([where, value]): [string, string[]] => [where, textsIn(value)]);
  // All that a player can put in a delta is a roll and its label, and those are the player's words too.
  if (turn.entered_by === "player" && !turn.adjudicated) return texts;
  // The server lists a ruling's sources, by names that are public already. Hiding one would confirm a guess in a turn_id.
  const written = Object.keys(shown).filter((key) => !(key === "source_references" && isOurRuling));
  return [...texts, ...written.map((key): [string, string[]] => [key, writtenIn({ [key]: shown[key] ?? null })])];
}

export async function checkLeaks(
  turnCase: Case,
  draft: Draft,
  shown: JsonObject,
  opened: Opened[],
  title?: string,
): Promise<void> {
  const { state, turn, history } = turnCase;
  const { changes } = draft;
  const fresh = new SecretIndex(changes.flatMap(({ after }) => after ?? []));
  if (state.secrets.isEmpty && fresh.isEmpty) return;
  const find = (text: string) => [
    ...state.secrets.find(text).filter(({ row }) => draft.peek(row.kind, row.id) === row),
    ...fresh.find(text),
  ];
  let matches: Match[] = [...visibleTexts(turnCase, shown, title), ["reveal", openedTexts(opened)] as const].flatMap(
    ([where, texts]) => texts.flatMap(find).map((telltale) => ({ ...telltale, where })),
  );
  if (matches.length === 0) return;

  // Two secrets can share words, and revealing one makes those public. Another secret's own terms are still its own.
  const revealed = changes.flatMap(({ before, after }) => (before?.sealed && after && !after.sealed ? [before] : []));
  const released = new Set([
    ...openedTexts(opened)
      .flatMap(find)
      .flatMap(({ phrase, how }) => (how === "one of its terms" ? [] : [phrase])),
    ...revealed.flatMap(telltalesOf).map(({ phrase }) => phrase),
    ...[isPlayers(turn) ? turn.declaration : "", ...(turn.round ?? []).map(({ said }) => said)]
      .flatMap(find)
      .map(({ phrase }) => phrase),
  ]);
  // A narrator is told only what the table has heard, so to refuse its echo would confirm an earlier guess.
  const echoes = new Set(find(turn.narrator_heard ?? "").map(({ phrase }) => phrase));
  matches = matches.filter(
    ({ phrase, where }) => !released.has(phrase) && !(where === "narration" && echoes.has(phrase)),
  );
  if (matches.some(({ how }) => how === "a whole value")) {
    const isVocabulary = vocabularyOf(draft);
    matches = matches.filter((match) => !isVocabulary(match));
  }

  const [leak] = await neverPublic(matches, state, history);
  if (!leak) return;
  throw new Refusal(
    "sealed_leak",
    `${leak.where} repeats ${leak.how} from ${describeSealed(leak, draft)}. Reword it, reveal the secret in this turn, or add "allow_leak": {"reason"}.`,
  );
}

/**
 * A new secret may name a person, a place or an account that the same turn brings into the open. And a hidden sheet
 * may have a class or an item that a visible one has too.
 */
function vocabularyOf({ changes, state, seq }: Draft): (match: Telltale) => boolean {
  const written = changes.flatMap(({ after }) => (after && !after.sealed ? [after] : []));
  const introduced = written.flatMap((row) => {
    if (row.kind === "status") return [row.body.location ?? ""];
    if (row.kind === "value") return textsIn(row.body.value, false);
    return row.kind === "record" ? [row.id, row.body.name] : row.kind === "balance" ? [row.id] : [];
  });
  const names = [...written, ...state.all("value")].flatMap((row) =>
    row.kind === "value" && !row.sealed ? [row.body.name] : [],
  );
  const [isNew, onSheets] = [new Set(introduced.map(phraseOf)), new Set([...new Set(names)].map(phraseOf))];
  return ({ phrase, how, since, row }) =>
    how === "a whole value" &&
    row.kind !== "record" &&
    ((since === seq && isNew.has(phrase)) ||
      (row.kind === "value" && phrase === phraseOf(row.body.name) && onSheets.has(phrase)));
}

/** An error holds nothing sealed, not even an id, so it names the row by its commitment. */
function describeSealed({ row }: Telltale, draft: Draft): string {
  const before = draft.state.get(row.kind, row.id);
  if (!before) return `a ${row.kind} that this turn seals`;
  const listed = commitmentTo(open(before));
  return `the sealed ${row.kind} whose commitment, in the GM's list of secrets, begins ${listed.slice(0, 12)}`;
}

/** The matches whose words the table had not heard when they were sealed, and that the GM has not shown it since. */
export async function neverPublic<T extends Telltale>(matches: T[], state: State, history: History): Promise<T[]> {
  const keyOf = ({ since, phrase }: Telltale) => `${Math.min(since, state.tip.seq)} ${phrase}`;
  const unheard = new Set(matches.filter((match) => !history.knownPublic.has(keyOf(match))));
  const finder = new PhraseFinder<T>();
  for (const match of unheard) finder.add(match.phrase, match);
  const hear = (texts: string[], seq: number) => {
    for (const match of texts.flatMap((text) => finder.find(text))) {
      if (seq > match.since) continue;
      unheard.delete(match);
      history.knownPublic.add(keyOf(match));
    }
    return unheard.size === 0;
  };
  if (unheard.size === 0) return [];
  const newest = Math.min(
    state.tip.seq,
    matches.reduce((seq, { since }) => Math.max(seq, since), 0),
  );
  for await (const row of history.importedRows()) if (hear(rowTexts(row), row.seq ?? -1)) return [];
  for await (const { seq, entry, holds } of history.backFrom(newest))
    if (!holds && hear(entryTexts(entry), seq)) return [];
  for (const book of [...state.all("file")])
    if (!book.sealed && hear([await history.bookText(book.body.sha256)], ALWAYS)) return [];
  for await (const { entry } of history.backFrom(state.tip.seq)) {
    const receipt = receiptOf(entry);
    const allowed = receipt && !receipt.checks.includes("sealed_leak");
    // What the GM let through is public. What the player guessed in that turn is still only a guess.
    if (hear(allowed ? entryTexts({ ...entry, declaration: "", turn_id: "" }) : openedTexts(receipt?.opened), ALWAYS))
      return [];
  }
  return [...unheard];
}
