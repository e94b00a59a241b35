/** Judges a run from the clients' history and the database alone. It never asks the product's processes. */
import { eq, notInArray } from "drizzle-orm";
import { campaignHead, event, inbox } from "../../db/schema/index.ts";
import { Audit } from "../../lib/campaign/audit.ts";
import { inSnapshot, type Queries } from "../../lib/store/database.ts";
import { readAs } from "../../lib/store/seen.ts";
import { type CampaignHistory, type History, type SeenEvent, WORKER_DEATH } from "./history.ts";

export type Rule = "once" | "order" | "replay" | "stream" | "webhook" | "stuck" | "surprise";
export type Violation = [rule: Rule, what: string];

const waiting = notInArray(inbox.status, ["COMMITTED", "FAILED", "REJECTED"]);

/** How much is still on its way: turns in line, and events that a stream or a webhook has yet to bring. */
export async function outstanding(db: Queries, { campaigns }: History): Promise<number> {
  let count = await db.$count(inbox, waiting);
  for (const { campaignId, eventSeq } of await db.select().from(campaignHead)) {
    const { streamed, posted } = campaigns.find(({ id }) => id === campaignId) ?? {};
    for (const seen of [streamed, posted]) if (seen) count += Math.max(0, eventSeq - (seen.at(-1)?.seq ?? 0));
  }
  return count;
}

export async function check(db: Queries, history: History): Promise<Violation[]> {
  const found = history.surprises.map((what): Violation => ["surprise", what]);
  for (const campaign of history.campaigns)
    await inSnapshot(db, async (tx) => {
      for await (const [rule, what] of checkCampaign(tx, campaign)) found.push([rule, `${campaign.id} ${what}`]);
    });
  for (const { campaignId, turnKey, status } of await db.select().from(inbox).where(waiting))
    found.push(["stuck", `${campaignId} ${turnKey} is still ${status}`]);
  return found;
}

async function* checkCampaign(db: Queries, seen: CampaignHistory): AsyncGenerator<Violation> {
  const { campaign, base, snapshot, log, rows } = await readAs(db, seen.id, { audience: "gm" });
  const audit = new Audit({ base, snapshot, trustSnapshot: true });
  const hashes = new Map<string, string>();
  const events: string[] = [];
  let latestSending = 0;
  for await (const { whole } of log()) {
    audit.transaction(whole);
    const { turn_id } = whole.entry;
    if (turn_id === "GENESIS") continue;
    events.push(whole.hash);
    if (hashes.has(turn_id)) yield ["once", `${turn_id} is in the log twice`];
    hashes.set(turn_id, whole.hash);
    const turn = seen.turns.get(turn_id);
    if (!turn) yield ["once", `${turn_id} is in the log, and nobody sent it`];
    if ((turn?.acknowledgedAt ?? Number.POSITIVE_INFINITY) < latestSending)
      yield ["order", `${turn_id} follows a turn that was sent after it was acknowledged`];
    latestSending = Math.max(latestSending, turn?.sentAt ?? 0);
  }
  for await (const page of rows()) for (const row of page) audit.row(row);
  await audit.finish();
  for (const error of audit.errors) yield ["replay", error];
  if (campaign.tip.hash !== audit.tip?.hash) yield ["replay", "has a head that is not its last transaction"];

  for (const [id, turn] of seen.turns) {
    const hash = hashes.get(id);
    if (turn.acknowledgedAt === undefined) yield ["stuck", `${id} was never acknowledged`];
    else if (!hash) yield ["once", `${id} was acknowledged, and is not in the log`];
    else if (turn.hashes.some((told) => told !== hash)) yield ["once", `${id} was acknowledged with another hash`];
  }

  const stored = await db.$count(event, eq(event.campaignId, seen.id));
  if (stored !== events.length) yield ["stream", `has ${stored} events for ${events.length} turns`];
  yield* compare("stream", seen.streamed, events);
  if (seen.posted) yield* compare("webhook", withoutRepeats(seen.posted), events);
}

/** A webhook may be sent an event again. A stream may not. */
const withoutRepeats = (posted: SeenEvent[]) => [
  ...new Map(posted.map((one) => [`${one.seq} ${one.hash}`, one])).values(),
];

function* compare(rule: Rule, seen: SeenEvent[], hashes: string[]): Generator<Violation> {
  const wrong = seen.findIndex(({ seq, hash }, at) => seq !== at + 1 || hash !== hashes[at]);
  if (wrong >= 0) yield [rule, `parts from the log at event ${wrong + 1}`];
  else if (seen.length < hashes.length) yield [rule, `got ${seen.length} of ${hashes.length} events`];
}

/**
 * For each worker's death, the ms until every campaign had told a client of a commit that the dead worker cannot
 * have made, since the turn was sent later.
 */
export function takeovers({ campaigns, faults }: History) {
  const outages = faults.filter(({ outage }) => outage);
  return faults
    .filter(({ kind }) => kind === WORKER_DEATH)
    .map(({ from: death }) => {
      let moved = death;
      for (const { turns } of campaigns) {
        let first = Number.POSITIVE_INFINITY;
        for (const { sentAt, committedAt = first } of turns.values())
          if (sentAt > death) first = Math.min(first, committedAt);
        moved = Math.max(moved, first);
      }
      const overlaps = outages.filter(({ from, to }) => from < moved && to > death);
      // Waiting until an outage began is a wait of at least that long, and must not drop out of the figures.
      const clearMs = Math.min(moved, ...overlaps.map(({ from }) => from)) - death;
      return { ms: moved - death, clearMs, overlapped: overlaps.length > 0 };
    });
}
