/** What a turn did, at a glance. */
import type { Delta } from "../campaign/delta.ts";
import { field, type JsonNumber, toNumber } from "../campaign/json.ts";
import { type Progress, progressOf } from "../campaign/progress.ts";
import { outcomeOfRoll, type Receipt, type Roll } from "../campaign/receipt.ts";
import { type Opened, ownerOf } from "../campaign/rows.ts";
import { slotOf, type WorldOp } from "../campaign/world/ops.ts";
import { STAGE_DIRECTIONS } from "../dm/oracle/stage.ts";
import { counted, plain } from "./text.ts";

/** Enough of a campaign to turn ids into names. */
export interface Known {
  /** The reader's own, whose changes need no name. */
  character?: string;
  nameOf(record: string): string;
  /** Its character's name, or else its own. */
  seatName(seat: string): string | undefined;
  projects: ReadonlyMap<string, { title: string; model_type: string }>;
}

const LONGEST_CLOCK = 12;
/** The oracle tells these when their time comes. */
const SCENERY = ["description", ...STAGE_DIRECTIONS];

export const words = (key: string): string => key.replaceAll("_", " ");

export const signed = (amount: JsonNumber): string =>
  (toNumber(amount) < 0 ? plain(amount).replace("-", "−") : `+${plain(amount)}`).replace(/\.0$/, "");

export const isStageDirection = (attribute: string): boolean => SCENERY.includes(attribute);

export const verdictText = (roll: Roll): string | undefined =>
  roll.difficulty === undefined ? undefined : outcomeOfRoll(roll);

/** The dice and their faces, without the total. */
export const workingOf = ({ shown }: Roll): string => shown.replace(/ = -?[\d.]+$/, "");

export function rollText(roll: Roll): string {
  const { dice, label, total, difficulty, physical } = roll;
  const against = difficulty === undefined ? "" : ` against ${difficulty}: ${verdictText(roll)}`;
  const what = `${label ?? dice}${physical ? " (real dice)" : ""}`;
  return `${label || physical ? `${what}: ` : ""}${workingOf(roll)} = ${total}${against}`;
}

export function clock(progress: Progress | undefined): string {
  if (!progress) return "";
  const { done, of, left } = progress;
  if (done === null || of === null) return left === null ? `${done ?? ""}` : `${left} left`;
  const drawn = Number.isInteger(done) && Number.isInteger(of) && done >= 0 && done <= of && of <= LONGEST_CLOCK;
  return `${drawn ? `${"●".repeat(done)}${"○".repeat(of - done)} ` : ""}${done}/${of}`;
}

/** A sealed row in its own words, where it has some. */
function wordsIn({ kind, body }: Pick<Opened, "kind" | "body">): string | undefined {
  const payload = field(body, "payload");
  if (kind === "secret") return plain(field(payload, "text") ?? field(payload, "secret") ?? payload);
  const text = (kind === "record" ? ["name"] : ["text", "summary", "title", "memo"])
    .map((key) => field(body, key))
    .find(Boolean);
  return text ? plain(text) : undefined;
}

export function rowText(row: Pick<Opened, "kind" | "id" | "body">): string {
  const value = field(row.body, "value");
  return wordsIn(row) ?? (value === undefined ? row.id : `${row.id}: ${plain(value)}`);
}

/** Leaves out what the narration has told word for word. */
export const revelations = (receipt: Receipt | undefined): string[] =>
  (receipt?.opened ?? [])
    .flatMap((row) => wordsIn(row) ?? [])
    .flatMap((text) => (receipt?.narration?.includes(text) ? [] : `Revealed: ${text}`));

function worldChange(op: WorldOp, table: Known): string | undefined {
  const whose = (record: string) => (record === table.character ? "" : `${table.nameOf(record)}: `);
  if ("attribute" in op && isStageDirection(op.attribute ?? "")) return undefined;
  switch (op.op) {
    case "create":
      return `New: ${op.name}`;
    case "rename":
      return `Now known as ${op.name}`;
    case "fact":
      return `Noted: ${op.text}`;
    case "learn":
      return undefined;
    case "transfer": {
      const goods = `${plain(op.quantity)} ${words(op.item)}`;
      if (op.to === table.character) return `+${goods}, from ${table.nameOf(op.from)}`;
      return `${whose(op.from)}−${goods}, to ${table.nameOf(op.to)}`;
    }
    case "adjust":
      return `${whose(op.record)}${signed(op.by)} ${words(slotOf(op).name)}`;
    case "clear":
      if (op.attribute === "location") return `${table.nameOf(op.record)} has gone`;
      return `${whose(op.record)}${op.condition ? "no longer" : "no"} ${words(slotOf(op).name)}`;
    case "set": {
      const name = words(slotOf(op).name);
      if (op.value === undefined || op.value === true) return `${whose(op.record)}${op.condition ? "now " : ""}${name}`;
      const value = typeof op.value === "string" ? table.nameOf(op.value) : plain(op.value);
      return `${whose(op.record)}${name} is now ${value}`;
    }
  }
}

export function changes(delta: Delta, receipt: Receipt | undefined, table: Known): string[] {
  const holder = (account: string) => table.nameOf(ownerOf(account));
  const { location } = delta.status_patch ?? {};
  const undone = receipt?.undone?.length;
  return [
    ...(location ? [`Now at: ${table.nameOf(location)}`] : []),
    ...(delta.ledger_append ?? []).map(({ account, amount, unit, memo }) => {
      const whose = ownerOf(account) === table.character || account === unit ? "" : `${holder(account)}: `;
      return `${whose}${signed(amount)} ${unit}${memo ? ` (${memo})` : ""}`;
    }),
    ...(delta.ledger_transfers ?? []).map(({ from, to, amount, unit }) => {
      const sum = `${plain(amount)} ${unit}`;
      if (ownerOf(to) === table.character) return `+${sum}, from ${holder(from)}`;
      return `${ownerOf(from) === table.character ? "" : `${holder(from)}: `}−${sum}, to ${holder(to)}`;
    }),
    ...(delta.world ?? []).flatMap((op) => worldChange(op, table) ?? []),
    ...(delta.project_updates ?? []).map((update) => {
      const {
        progress_id,
        title = progress_id,
        status,
        model_type = "",
        state = null,
      } = { ...table.projects.get(update.progress_id), ...update };
      const progress = clock(progressOf({ model_type, state, legacy_progress: null }));
      return `${title}: ${status && status !== "ACTIVE" ? status.toLowerCase() : progress || "updated"}`;
    }),
    ...(undone ? [`${counted(undone, "turn")} taken back: ${delta.undo?.reason ?? ""}`] : []),
    ...(delta.correction ? [`Corrected: ${delta.correction.reason}`] : []),
  ];
}
