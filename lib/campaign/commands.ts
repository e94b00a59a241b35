/** The table's commands: the contract's five, and the sheet and inventory. */
import { byCodePoint, type JsonObject } from "./json.ts";
import { progressOf } from "./progress.ts";
import { isOpen, PROJECTIONS, type Projection, project, type Stamp, stampOf } from "./projections.ts";
import { Refusal } from "./refusal.ts";
import type { Kind, Row, RowOf, Section } from "./rows.ts";
import { sees, THE_TABLE } from "./view.ts";

export const COMMANDS = [...PROJECTIONS, "sheet", "inventory"] as const;
export type Command = (typeof COMMANDS)[number];

/** The kinds of row behind each projection's command. */
export const PROJECTION_KINDS: Record<Projection, Kind[]> = {
  status: ["status"],
  ledger: ["ledger", "balance"],
  projects: ["project"],
  timeline: ["timeline"],
  recap: ["recap"],
};

const byId = (a: Row, b: Row) => byCodePoint(a.id, b.id);

/**
 * A command's answer, the same for every role. `content` is exactly the contract's projection, so balances and progress
 * stand beside it. `record` picks whose sheet or inventory; without it, every player character's.
 */
export function answerCommand(command: Command, stamp: Stamp, all: Iterable<Row>, record?: string) {
  const rows = [...all].filter((row) => sees(THE_TABLE, row));
  const answer = { status: "PASS" as const, command: `/${command}`, ...stampOf(stamp) };
  if (command === "sheet" || command === "inventory") {
    return { ...answer, content: { records: sheets(rows, command, record), ...stampOf(stamp) } };
  }
  const content = project(command, stamp, rows);
  if (command === "ledger") {
    const accounts = rows.filter((row) => row.kind === "balance").sort(byId);
    const balances = accounts.flatMap(({ id, body }) =>
      body.units.map(({ unit, amount }) => ({ account: id, unit, balance: amount })),
    );
    return { ...answer, content, balances };
  }
  if (command !== "projects") return { ...answer, content };
  const progress = rows
    .filter((row) => row.kind === "project")
    .filter(isOpen)
    .sort(byId)
    .flatMap(({ id, body }) => {
      const figure = progressOf(body);
      return figure ? [{ progress_id: id, ...figure }] : [];
    });
  return { ...answer, content, progress };
}

export function chooseRecords(rows: Row[], wanted: string | undefined): RowOf<"record">[] {
  const records = rows.filter((row) => row.kind === "record").filter((row) => sees(THE_TABLE, row));
  const chosen = records.filter(({ id, body }) => (wanted === undefined ? body.type === "character" : id === wanted));
  if (wanted !== undefined && chosen.length === 0)
    throw new Refusal("not_found", "The table knows no record with that id. GET …/world lists them.");
  return chosen.sort(byId);
}

function sheets(rows: Row[], command: "sheet" | "inventory", wanted: string | undefined): JsonObject[] {
  const values = rows.filter((row) => row.kind === "value").sort(byId);
  const facts = new Map(rows.flatMap((row) => (row.kind === "fact" ? [[row.id, row.body.text] as const] : [])));
  return chooseRecords(rows, wanted).map(({ id, body }): JsonObject => {
    const own = values.filter((value) => value.body.record === id);
    const section = (name: Section): JsonObject[] =>
      own
        .filter(({ body: value }) => value.section === name && !(name === "item" && value.value === 0 && !value.bounds))
        .map(({ id, body: { record, section, ...value } }) => ({
          id,
          ...value,
          text: name === "knowledge" ? facts.get(value.name) : undefined,
        }));
    const heading = { id, type: body.type, name: body.name, inventory: section("item") };
    if (command === "inventory") return heading;
    return {
      ...heading,
      attributes: section("attribute"),
      conditions: section("condition"),
      knows: section("knowledge"),
    };
  });
}
