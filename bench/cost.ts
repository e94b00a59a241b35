/** What one turn costs to host: bytes in Postgres, and CPU in each process. */
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { Client } from "../lib/client/client.ts";
import { endpoints } from "../lib/client/endpoints.ts";
import { together } from "./measure.ts";
import { withModel } from "./model.ts";
import { childrenOf, commandOf, cpuMs } from "./process.ts";
import { databaseOf, type Server, withServer } from "./server.ts";
import { CLIENTS, openTables, Player } from "./table.ts";

async function used(server: Server, db: pg.Client) {
  const { rows } = await db.query<{ tables: string; wal: string }>(
    "SELECT pg_database_size(current_database())::text AS tables, (pg_current_wal_lsn() - '0/0')::text AS wal",
  );
  const { groups } = await new Client(server).call(endpoints.listGroups, {});
  let quota = 0;
  for (const { group_id } of groups)
    quota += (await new Client(server).call(endpoints.getGroup, { group_id })).usage.storage_bytes;
  return { tables: Number(rows[0]?.tables), wal: Number(rows[0]?.wal), quota };
}

function cpu({ pid }: Server) {
  const store = (name: RegExp) =>
    childrenOf(pid).reduce((sum, child) => sum + (name.test(commandOf(child)) ? cpuMs(child) : 0), 0);
  const [postgres, redis] = [store(/postgres\0/), store(/(redis|valkey)-server/)];
  return { node: cpuMs(pid) - postgres - redis, postgres, redis };
}

async function measure(server: Server, name: string, clients: number, turns: number, act: "playTurn" | "declare") {
  const tables = await openTables(server, clients);
  const players = tables.map((table) => new Player(server, table));
  const play = (total: number) =>
    together(
      players.map((player) => () => player[act]()),
      total,
    );
  // A search brings the index up to date, which is most of what a campaign stores beside its log.
  const index = async () => {
    for (const { id } of tables) await new Client(server).call(endpoints.search, { id, query: { q: "quay" } });
    await sleep(2500);
  };
  const db = new pg.Client(await databaseOf(server));
  await db.connect();
  await play(turns / 2);
  await index();
  const [before, began] = [await used(server, db), cpu(server)];
  await play(turns);
  const ended = cpu(server);
  await index();
  const after = await used(server, db);
  const ms = (part: keyof typeof began) => `${part} ${((ended[part] - began[part]) / turns).toFixed(2)} ms`;
  const kB = (part: keyof typeof before) => `${part} ${((after[part] - before[part]) / turns / 1000).toFixed(1)} kB`;
  console.log(
    name.padEnd(32),
    [ms("node"), ms("postgres"), ms("redis"), kB("tables"), kB("wal"), kB("quota")].join("   "),
  );
  await Promise.all([db.end(), ...players.map((player) => player.close())]);
}

export async function cost(): Promise<void> {
  await withServer(async (server) => {
    await measure(server, `a GM's turn, ${CLIENTS} at once`, CLIENTS, 20_000, "playTurn");
    await measure(server, "a GM's turn, alone", 1, 4000, "playTurn");
    await measure(server, "an oracle's turn, alone", 1, 2000, "declare");
  });
  await withModel(0, (server) => measure(server, "a model turn, alone", 1, 600, "declare"));
  await withModel(0, (server) => measure(server, "a durable model turn, alone", 1, 300, "declare"), {
    TURNKEEPER_DURABLE_RUNS: "true",
  });
}
