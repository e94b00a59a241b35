/** Whether a turn or a read costs more in a long campaign, or in a crowded world. */
import type { Json } from "../lib/campaign/json.ts";
import { alternating, report } from "./measure.ts";
import type { Server } from "./server.ts";
import { openTable, Player, tableOf } from "./table.ts";

const LONG = 100_000;

async function compare(
  name: string,
  players: Record<string, Player>,
  act: (player: Player) => Promise<void>,
  rounds: number,
): Promise<void> {
  const timings = await alternating(
    Object.values(players).map((player) => () => act(player)),
    rounds,
  );
  for (const [index, timing] of timings.entries()) report(`${name}, ${Object.keys(players)[index]}`, timing);
}

export async function length(server: Server): Promise<void> {
  const players = {
    [`from turn ${LONG}`]: new Player(server, await tableOf(server, LONG)),
    "from turn 100": new Player(server, await tableOf(server, 100)),
  };
  await compare("/status", players, (player) => player.read("status"), 1000);
  await compare("a page of /recap", players, (player) => player.read("recap"), 300);
  await compare("a turn", players, (player) => player.playTurn(), 200);
  await compare("an oracle's turn", players, (player) => player.declare(), 200);
  await Promise.all(Object.values(players).map((player) => player.close()));
}

export async function world(server: Server): Promise<void> {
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
  const players = {
    "in an empty world": new Player(server, await openTable(server)),
    "with 500 secrets and 2,000 records": new Player(server, await openTable(server, genesis)),
  };
  await compare("a turn", players, (player) => player.playTurn(), 500);
  await Promise.all(Object.values(players).map((player) => player.close()));
}
