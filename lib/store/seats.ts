import { randomBytes } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { seat } from "../../db/schema/index.ts";
import type { Seat } from "../campaign/record.ts";
import { quote, Refusal } from "../campaign/refusal.ts";
import { type Queries, sqlState } from "./database.ts";
import { findRows } from "./rows.ts";

const UNIQUE_VIOLATION = "23505";
const columns = { seat: seat.id, name: seat.name, character: seat.character };
const theSeat = (campaignId: string, id: string) => and(eq(seat.campaignId, campaignId), eq(seat.id, id));

export const listSeats = (db: Queries, campaignId: string): Promise<Seat[]> =>
  db.select(columns).from(seat).where(eq(seat.campaignId, campaignId)).orderBy(seat.id);

export async function requireSeat(db: Queries, campaignId: string, id: string): Promise<Seat> {
  const [found] = await db.select(columns).from(seat).where(theSeat(campaignId, id));
  if (!found)
    throw new Refusal("invalid_request", `seat: this campaign has no seat ${quote(id)}. GET …/seats lists them.`);
  return found;
}

export async function addSeat(db: Queries, campaignId: string, name: string | null): Promise<string> {
  const id = `seat-${randomBytes(6).toString("hex")}`;
  await db.insert(seat).values({ campaignId, id, name });
  return id;
}

/** A character has one seat at most, so one player alone speaks for it. */
export async function bindSeat(db: Queries, campaignId: string, id: string, character: string | null): Promise<Seat> {
  const found = await requireSeat(db, campaignId, id);
  const [record] = character === null ? [] : await findRows(db, campaignId, "record", [character]);
  if (character !== null && (record?.sealed !== false || record.body.type !== "character")) {
    throw new Refusal(
      "invalid_request",
      `character: there is no visible record ${quote(character)} of the type "character". Create it first.`,
    );
  }
  await db
    .update(seat)
    .set({ character })
    .where(theSeat(campaignId, id))
    .catch((error) => {
      if (sqlState(error) !== UNIQUE_VIOLATION) throw error;
      throw new Refusal("player_sovereignty", "That character belongs to another seat. Unbind that seat first.");
    });
  return { ...found, character };
}
