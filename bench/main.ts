/** `npm run bench`: turns and reads through HTTP, with auth, all rules and fsync on. */

import { availableParallelism, cpus } from "node:os";
import type { Json } from "../lib/campaign/json.ts";
import { Client } from "../lib/client/client.ts";
import { endpoints } from "../lib/client/endpoints.ts";
import { alternating, report, timed, together } from "./measure.ts";
import { type Server, withServer } from "./server.ts";
import { openTable, Player, type Table } from "./table.ts";

const CLIENTS = 64;
const LONG = Number(process.argv[2] ?? 3000);

const times = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);

async function crowd(server: Server, tables: Table[], total: number) {
  const players = tables.map((table) => new Player(server, table));
  const timing = await together(
    players.map((player) => () => player.playTurn()),
    total,
  );
  await Promise.all(players.map((player) => player.close()));
  return timing;
}

async function throughput(server: Server): Promise<void> {
  const tables = await Promise.all(times(CLIENTS, () => openTable(server)));
  await crowd(server, tables, 10_000);
  report(`turns, ${CLIENTS} clients on ${CLIENTS} campaigns`, await crowd(server, tables, 30_000));
  const shared = await openTable(server);
  report(
    `turns, ${CLIENTS} clients on one campaign`,
    await crowd(
      server,
      times(CLIENTS, () => shared),
      15_000,
    ),
  );
  report("turns, one client", await crowd(server, [await openTable(server)], 2000));
}

async function flatness(server: Server): Promise<void> {
  const [short, long] = [await openTable(server), await openTable(server)];
  await crowd(server, [short], 10);
  await crowd(
    server,
    times(CLIENTS, () => long),
    LONG,
  );
  const players = [short, long].map((table) => new Player(server, table));
  const compare = async (name: string, act: (player: Player) => Promise<void>, rounds: number) => {
    const starts = [short.turns, long.turns];
    const timings = await alternating(
      players.map((player) => () => act(player)),
      rounds,
    );
    for (const [index, timing] of timings.entries()) report(`${name}, from turn ${starts[index]}`, timing);
  };
  await compare("a turn", (player) => player.playTurn(), 200);
  await compare("/status", (player) => player.read("status"), 1000);
  await compare("a page of /recap", (player) => player.read("recap"), 300);
  await compare("an oracle's turn", (player) => player.declare(), 200);
  await Promise.all(players.map((player) => player.close()));
  await packages(server, long);
}

async function packages(server: Server, { id, turns }: Table): Promise<void> {
  const client = new Client(server);
  const time = async (name: string, act: () => Promise<unknown>) =>
    console.log(`${name}, ${turns} turns`.padEnd(44), `${(await timed(act)).toFixed(0).padStart(6)} ms`);
  // The first job also starts the process that runs them.
  const { export_id } = await client.call(endpoints.exportCampaign, { id, body: {} });
  const body = await client.download(endpoints.downloadExport, { id, export_id }, (bytes) =>
    new Response(bytes).blob(),
  );
  await time("export", () => client.call(endpoints.exportCampaign, { id, body: {} }));
  await time("verify", () => client.call(endpoints.verifyCampaign, { id, body: {} }));
  await time("import", () => client.call(endpoints.importCampaign, { body }));
}

async function crowdedWorld(server: Server): Promise<void> {
  const numbered = (count: number, make: (n: number) => Json) => Array.from({ length: count }, (_, n) => make(n));
  const genesis = {
    world: numbered(2000, (n) => ({
      op: "create",
      id: `npc-${n}`,
      type: "npc",
      name: `Porter ${n}`,
      attributes: { hp: 5 },
    })),
    seal: numbered(500, (n) => ({
      sealed_id: `s${n}`,
      scope: "world",
      payload: `The lamp of warden ${n} is hidden under stair ${n * 7} of the customs house.`,
    })),
  };
  const players = [await openTable(server), await openTable(server, genesis)].map((table) => new Player(server, table));
  const [bare, crowded] = await alternating(
    players.map((player) => () => player.playTurn()),
    500,
  );
  if (bare) report("a turn, in an empty world", bare);
  if (crowded) report("a turn, with 500 secrets and 2,000 records", crowded);
  await Promise.all(players.map((player) => player.close()));
}

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}`);
await withServer(async (server) => {
  await throughput(server);
  await crowdedWorld(server);
  await flatness(server);
});
