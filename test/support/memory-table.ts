import { expect } from "vitest";
import { Audit } from "../../lib/campaign/audit.ts";
import { decide, genesis } from "../../lib/campaign/decide.ts";
import { canonical, parseJson } from "../../lib/campaign/json.ts";
import { Keys } from "../../lib/campaign/keys.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { isStory } from "../../lib/campaign/rows.ts";
import { State } from "../../lib/campaign/state.ts";
import { parseEntry, tipOf } from "../../lib/campaign/transaction.ts";
import { seenBase, seenTransaction, sees } from "../../lib/campaign/view.ts";

const NOW = "2027-01-01T00:00:00+00:00";

/** The pure rules on their own, with a worker's small state beside the whole one. */
export async function memoryTable(start = {}) {
  const keys = new Keys("a key for tests");
  const state = new State(undefined, (row) => row.sealed || !isStory(row.kind));
  const whole = new State();
  const log = [];
  const history = {
    async *backFrom(seq) {
      yield* log.slice(0, seq + 1).reverse();
    },
    async *importedRows() {},
    turn: async (id) => log.find(({ entry }) => entry.turn_id === id),
    storyRows: async (kind, ids) => ids.flatMap((id) => whole.get(kind, id) ?? []),
    bookText: async () => "",
    knownPublic: new Set(),
  };
  function keep({ transaction, changes }) {
    for (const rows of [state, whole]) rows.advance(tipOf(transaction), changes);
    log.push({ ...transaction, entry: parseEntry(transaction.text) });
    return log.at(-1).entry;
  }
  keep(await genesis({ campaign_id: "test", title: "Test" }, start, keys, NOW));

  const table = {
    log,
    rows: whole,
    /** Gives the committed entry, or the Refusal. */
    async play(delta, more = {}) {
      const turn = {
        turn_id: `t${log.length}`,
        declaration: "I wait.",
        entered_by: "gm",
        delta: parseJson(canonical(delta)),
        ...more,
      };
      try {
        return keep(await decide({ state, history, keys }, turn, NOW));
      } catch (error) {
        if (error instanceof Refusal) return error;
        throw error;
      }
    },
    async commits(delta, more = {}) {
      const result = await table.play(delta, more);
      if (result instanceof Refusal) throw result;
      return result;
    },
    async refuses(code, delta, more = {}) {
      const result = await table.play(delta, more);
      expect({ code: result.code, message: result.message }).toMatchObject({ code });
      return result.message;
    },
    value: (id) => whole.get("value", id)?.body.value,
    balance: (account) => whole.get("balance", account)?.body.units[0].amount,
    publicLog: () => log.map(({ text }) => text).join("\n"),
    /** Audits the log against the rows, as one audience sees both. */
    async audit(audience = "gm", transactions = log) {
      const viewer = { audience };
      const audit = new Audit({ base: seenBase(viewer, { sealed_from: 0 }, whole.tip), snapshot: [] });
      for (const transaction of transactions) audit.transaction(seenTransaction(viewer, transaction, () => false));
      const rows = [...whole.everyRow()].filter((row) => sees(viewer, row));
      for (const row of rows.sort((a, b) => a.position - b.position)) audit.row(row);
      return { proof: await audit.finish(), errors: audit.errors };
    },
  };
  return table;
}
