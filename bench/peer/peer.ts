/** The peer: Emmett behind Hono, on the product's own route. It has no auth, rules, hashing or queue. */
import type { Event } from "@event-driven-io/emmett";
import { getPostgreSQLEventStore, postgreSQLProjection } from "@event-driven-io/emmett-postgresql";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import pg from "pg";

type Turn = {
  turn_id: string;
  declaration: string;
  delta: { status_patch: object; ledger_append: object[]; timeline_append: object[]; recap_append: string };
};
type TurnPlayed = Event<"TurnPlayed", Turn & { campaign: string; n: number }>;

const { DATABASE_URL: connectionString = "", PEER_POOL = "8" } = process.env;
const pool = new pg.Pool({ connectionString, max: Number(PEER_POOL) });
await pool.query(`
  CREATE TABLE peer_status (campaign uuid PRIMARY KEY, status jsonb NOT NULL, balance numeric NOT NULL);
  CREATE TABLE peer_story (campaign uuid, kind text COLLATE "C", n bigint, data text NOT NULL, PRIMARY KEY (campaign, kind, n))`);

// Tuned: one prepared statement, and no name, since a named projection costs a round trip for its lock.
const PROJECT = {
  name: "project",
  text: `WITH told AS (INSERT INTO peer_story VALUES ($1, 'ledger', $2, $4), ($1, 'timeline', $2, $5), ($1, 'recap', $2, $6))
    INSERT INTO peer_status VALUES ($1, $3, ($4::text::jsonb ->> 'amount')::numeric) ON CONFLICT (campaign)
    DO UPDATE SET status = peer_status.status || excluded.status, balance = peer_status.balance + excluded.balance`,
};
const projection = postgreSQLProjection<TurnPlayed>({
  canHandle: ["TurnPlayed"],
  async handle(events, { connection }) {
    for (const { campaign, n, delta } of events.map(({ data }) => data)) {
      const rows = [delta.status_patch, delta.ledger_append[0], delta.timeline_append[0], { text: delta.recap_append }];
      await connection.client.query({ ...PROJECT, values: [campaign, n, ...rows.map((row) => JSON.stringify(row))] });
    }
  },
});
const store = getPostgreSQLEventStore(connectionString, {
  connectionOptions: { pool },
  projections: [{ type: "inline", projection: { ...projection, init: undefined } }],
});
await store.schema.migrate();

const app = new Hono().post("/v1/campaigns/:id/turns", async (c) => {
  const [campaign, turn] = [c.req.param("id"), await c.req.json<Turn>()];
  const n = Number(turn.turn_id.replace("turn-", ""));
  await store.appendToStream<TurnPlayed>(
    `campaign-${campaign}`,
    [{ type: "TurnPlayed", data: { ...turn, campaign, n } }],
    { expectedStreamVersion: BigInt(n - 1) },
  );
  return c.json({ status: "COMMITTED" });
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(`listening on http://127.0.0.1:${port}`),
);
