import { type Decimal, decimalOf, decimalText, ZERO } from "../decimal.ts";
import type { Draft } from "../draft.ts";
import { field, isNumber, type Json } from "../json.ts";
import { balanceIn } from "../ledger.ts";
import { quote, Refusal } from "../refusal.ts";
import { type Row, STATUS_ID } from "../rows.ts";
import type { Change } from "../state.ts";
import { describeSlot } from "../world/apply.ts";
import type { Case } from "./case.ts";

/** What one turn does to one account in one unit, on one side. */
export interface Movement {
  account: string;
  unit: string;
  sealed: boolean;
  net: Decimal;
}

/** A revealed entry was spent when it was sealed, so it does not count as this turn's. */
export function movementsOf(changes: Change[]): Movement[] {
  const movements = new Map<string, Movement>();
  const count = (row: Row | undefined, sign: 1 | -1) => {
    if (row?.kind !== "ledger") return;
    const { account, unit, amount } = row.body;
    const key = JSON.stringify([account, unit, row.sealed]);
    const net = (movements.get(key)?.net ?? ZERO).plus(decimalOf(amount).times(sign));
    movements.set(key, { account, unit, sealed: row.sealed, net });
  };
  for (const { before, after } of changes) {
    if (before?.sealed && after && !after.sealed) continue;
    count(after, 1);
    count(before, -1);
  }
  return [...movements.values()];
}

/** How much of a movement the delta marks as a debt. A marked amendment excuses any amount. */
function owedIn({ account, unit, sealed }: Movement, { delta }: Case, draft: Draft): Decimal | "any" {
  const isIn = (entry: { account: string; unit: string }) => entry.account === account && entry.unit === unit;
  const amended = (delta.correction?.amend ?? []).flatMap(({ kind, id, debt }) =>
    debt ? draft.changes.flatMap(({ before }) => (before?.kind === kind && before.id === id ? [before] : [])) : [],
  );
  if (amended.some((row) => row.kind === "ledger" && row.sealed === sealed && isIn(row.body))) return "any";
  const { ledger_append = [], ledger_transfers = [] } = (sealed ? delta.hidden : delta) ?? {};
  const marked = [
    ...ledger_append.filter((entry) => entry.debt && isIn(entry)).map(({ amount }) => decimalOf(amount).neg()),
    ...ledger_transfers
      .filter((move) => move.debt && isIn({ account: move.from, unit: move.unit }))
      .map(({ amount }) => decimalOf(amount)),
  ];
  return marked.reduce((sum, amount) => sum.plus(amount), ZERO);
}

export function checkOverdraft(turnCase: Case, draft: Draft, movements: Movement[]): void {
  const { state, turn } = turnCase;
  for (const movement of movements) {
    const { account, unit, sealed, net } = movement;
    if (net.gte(0)) continue;
    // What is spent in the open is held to the open balance alone, so that no refusal hints at a hidden one.
    const hidden = sealed ? [...state.secrets.ledgerEntries].filter(({ body }) => body.account === account) : [];
    const stillHidden = hidden.filter(
      ({ id, body }) => body.unit === unit && draft.peek("ledger", id)?.sealed !== false,
    );
    const visible = balanceIn(draft.peek("balance", account)?.body.units, unit);
    const after = sealed
      ? stillHidden.reduce((sum, { body }) => sum.plus(decimalOf(body.amount)), visible).plus(net)
      : visible;
    const before = after.minus(net);
    if (before.lt(0) || after.gte(0)) continue;
    const pays = turnCase.parts.some((part) => part.ledger_transfers?.some(({ from }) => from === account));
    const owed = owedIn(movement, turnCase, draft);
    // A GM may open an account in the red: a loan, say. An adjudicator's starts at zero.
    const exists = hidden.length > 0 || state.get("balance", account) || pays || turn.ruled_by;
    if (!exists || owed === "any" || after.plus(owed).gte(0)) continue;
    const units = state.get("balance", account)?.body.units.map((held) => held.unit) ?? [];
    const mend =
      units.length === 0 || units.includes(unit)
        ? 'Spend less, or mark the entry "debt": true.'
        : `It is kept in ${units.map((held) => quote(held)).join(", ")}: check the unit.`;
    throw new Refusal(
      "overdraft",
      `The account ${quote(account)} holds ${decimalText(before)} ${quote(unit)}, and this turn takes ${decimalText(net.neg())}. ${mend}`,
    );
  }
}

export function checkHoldings(changes: Change[]): void {
  for (const { after: row } of changes) {
    if (row?.kind !== "value" || row.body.section !== "item") continue;
    const least = row.body.bounds?.min ?? row.body.value;
    if (!isNumber(least) || decimalOf(least).gte(0)) continue;
    const short = decimalText(decimalOf(least).neg());
    throw new Refusal(
      "overdraft",
      `world: ${describeSlot(row.body)} would be ${short} short. Take no more than is there.`,
    );
  }
}

export const resourceIn = (resources: Json | undefined, name: string): Decimal | undefined => {
  const amount = field(resources, name);
  return isNumber(amount) ? decimalOf(amount) : undefined;
};

/** Where a turn moves both an account and the resource of the same name, the two tell the same story. */
export function checkResources({ state, delta }: Case, draft: Draft, movements: Movement[]): void {
  const shown = movements.filter(({ sealed }) => !sealed);
  for (const { account, unit, net } of shown) {
    const after = resourceIn(delta.status_patch?.resources, account);
    const before = resourceIn(state.get("status", STATUS_ID)?.body.resources, account);
    if (!after || before?.eq(after)) continue;
    const balanceOf = (inUnit: string) => balanceIn(draft.peek("balance", account)?.body.units, inUnit);
    const agrees = (other: Movement) =>
      other.account === account && (after.eq(balanceOf(other.unit)) || after.minus(before ?? ZERO).eq(other.net));
    if (shown.some(agrees)) continue;
    throw new Refusal(
      "arithmetic",
      `The ledger moves ${quote(account)} by ${decimalText(net)} to ${decimalText(balanceOf(unit))}, but resources goes from ${decimalText(before ?? ZERO)} to ${decimalText(after)}. Give resources the same change, or the new balance.`,
    );
  }
}
