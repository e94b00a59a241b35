import { sees, THE_TABLE } from "../campaign/view.ts";
import { Names } from "../telling/names.ts";
import type { Queries } from "./database.ts";
import { rowsOfKinds } from "./rows.ts";
import { listSeats } from "./seats.ts";

/** The names that the whole table knows, for telling a turn. */
export async function knownToTable(db: Queries, campaignId: string): Promise<Names> {
  const rows = (await rowsOfKinds(db, campaignId, ["record", "project"])).filter((row) => sees(THE_TABLE, row));
  const known = new Names();
  known.learn(
    rows.filter(({ kind }) => kind === "record"),
    await listSeats(db, campaignId),
  );
  for (const row of rows) if (row.kind === "project") known.projects.set(row.id, row.body);
  return known;
}
