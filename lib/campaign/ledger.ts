import { type Decimal, decimalOf, decimalText, ZERO } from "./decimal.ts";
import type { Draft } from "./draft.ts";
import { byCodePoint } from "./json.ts";
import type { Body, Row } from "./rows.ts";
import type { Tip } from "./state.ts";

type Units = Body<"balance">["units"];

/** An account's sums with an entry counted in, or with `sign` -1, taken back out. */
function counted(units: Units, { unit, amount }: Body<"ledger">, sign: 1 | -1): Units {
  const before = units.find((sum) => sum.unit === unit);
  const total = decimalOf(before?.amount ?? "0").plus(decimalOf(amount).times(sign));
  const after = { unit, amount: decimalText(total), entries: (before?.entries ?? 0) + sign };
  const others = units.filter((sum) => sum !== before);
  return after.entries === 0 ? others : [...others, after].sort((a, b) => byCodePoint(a.unit, b.unit));
}

export const balanceIn = (units: Units | undefined, unit: string): Decimal => {
  const amount = units?.find((sum) => sum.unit === unit)?.amount;
  return amount === undefined ? ZERO : decimalOf(amount);
};

/** Brings the balances into line with whatever the turn did to the visible ledger. */
export function settleBalances(draft: Draft): void {
  const count = (row: Row | undefined, sign: 1 | -1) => {
    if (row?.kind !== "ledger" || row.sealed) return;
    const id = row.body.account;
    const units = counted(draft.get("balance", id)?.body.units ?? [], row.body, sign);
    if (units.length > 0) draft.put({ kind: "balance", id, body: { units } });
    else draft.remove("balance", id);
  };
  for (const { before, after } of draft.changes) {
    count(after, 1);
    count(before, -1);
  }
}

/** The rows, with their balances worked out afresh from the visible ledger. */
export function withBalances(rows: Row[], { head }: Tip): Row[] {
  const accounts = new Map<string, Units>();
  for (const row of rows) {
    if (row.kind === "ledger" && !row.sealed)
      accounts.set(row.body.account, counted(accounts.get(row.body.account) ?? [], row.body, 1));
  }
  const balances = [...accounts].map(
    ([id, units]): Row => ({ kind: "balance", id, body: { units }, sealed: false, position: 0, head }),
  );
  return [...rows.filter(({ kind }) => kind !== "balance"), ...balances];
}
