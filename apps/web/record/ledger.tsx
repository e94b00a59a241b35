import { Group, NativeSelect, Text } from "@mantine/core";
import { lazy, Suspense, useState } from "react";
import { field, isNumber, type Json, toNumber } from "../../../lib/campaign/json.ts";
import { signed } from "../../../lib/telling/changes.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { holderOf } from "../../../lib/telling/views.ts";
import { Loaded, Waiting } from "../kit/loaded.tsx";
import { Chip, Faint, Rows } from "../kit/marks.tsx";
import { type Known, useCommand } from "../table/known.ts";
import { Part } from "./part.tsx";

const BalanceChart = lazy(() => import("./balance-chart.tsx"));

const [CHARTED, LISTED] = [500, 30];

function amountOf(entry: Json) {
  const amount = field(entry, "amount");
  return isNumber(amount) ? amount : 0;
}

/** Works back from the present balance, so it is right however much of the ledger is not on this page. */
function history(entries: Json[], balance: number) {
  let running = balance;
  const points = entries.toReversed().map((entry) => {
    const point = { memo: plain(field(entry, "memo")), balance: Number(running.toPrecision(12)) };
    running -= toNumber(amountOf(entry));
    return point;
  });
  return [{ memo: "Before", balance: Number(running.toFixed(6)) }, ...points.reverse()];
}

export function Ledger({ known }: { known: Known }) {
  const [picked, pick] = useState(0);
  return (
    <Loaded query={useCommand("ledger", { limit: CHARTED })}>
      {({ content, balances = [] }) => {
        const shown = balances[picked] ?? balances[0];
        if (!shown) return <Faint>No money has changed hands.</Faint>;
        const entries = itemsOf(content, "entries").filter(
          (entry) => field(entry, "account") === shown.account && field(entry, "unit") === shown.unit,
        );
        const choices = balances.map(({ account, unit }, index) => ({
          value: `${index}`,
          label: `${holderOf(account, known)}${account === unit ? "" : `, in ${unit}`}`,
        }));
        return (
          <>
            <Part title="Balances">
              {balances.map(({ account, unit, balance }) => (
                <Group key={`${account} ${unit}`} justify="space-between">
                  <Text size="sm">{holderOf(account, known)}</Text>
                  <Text ff="var(--book)" fw={600}>
                    {balance} {unit}
                  </Text>
                </Group>
              ))}
            </Part>
            <Part title="Over time">
              {balances.length > 1 && (
                <NativeSelect
                  aria-label="Account"
                  data={choices}
                  value={picked}
                  onChange={({ target }) => pick(Number(target.value))}
                />
              )}
              <Suspense fallback={<Waiting />}>
                <BalanceChart points={history(entries, Number(shown.balance))} unit={shown.unit} />
              </Suspense>
              <Rows items={entries.slice(-LISTED).reverse()} empty="It has not changed lately.">
                {(entry) => (
                  <Group key={plain(field(entry, "entry_id"))} justify="space-between" wrap="nowrap">
                    <Text size="sm" flex={1}>
                      {plain(field(entry, "memo"))}
                    </Text>
                    <Chip tone={toNumber(amountOf(entry)) < 0 ? "bad" : "good"}>{signed(amountOf(entry))}</Chip>
                  </Group>
                )}
              </Rows>
            </Part>
          </>
        );
      }}
    </Loaded>
  );
}
