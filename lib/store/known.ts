import { sees, THE_TABLE } from "../campaign/view.ts";
import type { Queries } from "./database.ts";
import { rowsOfKinds } from "./rows.ts";
import { listSeats } from "./seats.ts";

/** The names that the whole table knows, for telling a turn. */
export async function knownToTable(db: Queries, campaignId: string) {
  const rows = (await rowsOfKinds(db, campaignId, ["record", "project"])).filter((row) => sees(THE_TABLE, row));
  const names = new Map(rows.flatMap((row) => (row.kind === "record" ? [[row.id, row.body.name]] : [])));
  const seats = new Map(
    (await listSeats(db, campaignId)).map(({ seat, name, character }) => [seat, names.get(character ?? "") ?? name]),
  );
  return {
    nameOf: (record: string) => names.get(record) ?? record,
    seatName: (seat: string) => seats.get(seat) ?? undefined,
    projects: new Map(rows.flatMap((row) => (row.kind === "project" ? [[row.id, row.body]] : []))),
  };
}
