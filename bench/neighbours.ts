/** What other campaigns' load does to a quiet one, and what idle ones cost. */
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { endpoints, pathTo } from "../lib/client/endpoints.ts";
import { during, figure, report, timed, times, timingOf } from "./measure.ts";
import { withModel } from "./model.ts";
import { cpuMs, megabytes } from "./process.ts";
import type { Server } from "./server.ts";
import { CLIENTS, crowd, openTable, openTables, Player } from "./table.ts";

/** Times one campaign's turns alone, and then while each load runs. */
export async function bystander(server: Server, loads: Record<string, () => Promise<unknown>>): Promise<void> {
  const player = new Player(server, await openTable(server));
  const play = () => player.playTurn();
  await during(play, sleep(2000));
  report("a quiet campaign, alone", await during(play, sleep(5000)));
  for (const [name, load] of Object.entries(loads))
    report(`a quiet campaign, beside ${name}`, await during(play, load()));
  await player.close();
}

export async function flood(server: Server): Promise<void> {
  const table = await openTable(server);
  const load = () =>
    crowd(
      server,
      times(CLIENTS, () => table),
      12_000,
    );
  await load();
  await bystander(server, { "a flood": async () => report("the flood itself", await load()) });
}

export async function models(): Promise<void> {
  const [campaigns, overMs, callMs] = [1000, 20_000, 2000];
  await withModel(callMs, async (server) => {
    const players = (await openTables(server, campaigns)).map((table) => new Player(server, table));
    let latencies: number[] = [];
    const arrive = async () => {
      latencies = await Promise.all(
        players.map((player, n) => sleep((n * overMs) / campaigns).then(() => timed(() => player.declare()))),
      );
    };
    await bystander(server, { "model turns": arrive });
    report(`model turns of two ${callMs} ms calls`, timingOf(latencies, overMs));
    await Promise.all(players.map((player) => player.close()));
  });
}

export async function idle(server: Server): Promise<void> {
  const cpu = async (name: string) => {
    // Longer than a keeper stays warm.
    await sleep(12_000);
    const before = cpuMs(server.pid);
    await sleep(10_000);
    figure(`idle CPU with stores, ${name}`, (cpuMs(server.pid) - before) / 10, "ms/s");
  };
  await cpu("no campaigns");
  const tables = await openTables(server, 10_000);
  await cpu("10,000 campaigns");
  const [before, dispatcher] = [megabytes(server.pid, "VmRSS"), new Agent()];
  for (const { id, token } of tables.slice(0, 2000)) {
    const { statusCode, body } = await request(server.url + pathTo(endpoints.streamEvents, { id }), {
      dispatcher,
      headers: { authorization: `Bearer ${token}` },
    });
    if (statusCode !== 200) throw new Error(`an event stream answered ${statusCode}`);
    body.on("error", () => {}).resume();
  }
  await cpu("and 2,000 event streams");
  figure("memory for 2,000 event streams", megabytes(server.pid, "VmRSS") - before, "MB");
  await dispatcher.destroy();
}
