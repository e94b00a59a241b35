import { Client as Connection } from "undici";
import type { Json } from "../lib/campaign/json.ts";
import { Client } from "../lib/client/client.ts";
import { endpoints, pathTo } from "../lib/client/endpoints.ts";
import { type Timing, times, together } from "./measure.ts";
import type { Listener, Server } from "./server.ts";

export const CLIENTS = 64;

const DECLARATION = "I walk the length of the quay with the lamp held low, and look under every boat. "
  .repeat(3)
  .slice(0, 200);

/** A campaign and its GM's token. */
export interface Table {
  id: string;
  token: string;
  turns: number;
}

export async function openTable(server: Server, genesis?: Json): Promise<Table> {
  const operator = new Client(server);
  // In a group of its own, with quotas that are checked but never reached.
  const quotas = { storage_bytes: 1e12, daily_tokens: 1e12 };
  const { group_id: group } = await operator.call(endpoints.createGroup, { body: { name: "Bench", quotas } });
  const { id } = await operator.call(endpoints.createCampaign, { body: { title: "Bench", genesis, group } });
  const { token } = await operator.call(endpoints.createToken, { id, body: { role: "gm" } });
  return { id, token, turns: 0 };
}

export async function openTables(server: Server, count: number): Promise<Table[]> {
  const tables: Table[] = [];
  await together(
    times(8, () => async () => tables.push(await openTable(server))),
    count,
  );
  return tables;
}

/** A client at each of `tables` plays until `total` turns are in. */
export async function crowd(server: Listener, tables: Table[], total: number): Promise<Timing> {
  const players = tables.map((table) => new Player(server, table));
  const timing = await together(
    players.map((player) => () => player.playTurn()),
    total,
  );
  await Promise.all(players.map((player) => player.close()));
  return timing;
}

export async function tableOf(server: Server, turns: number): Promise<Table> {
  const table = await openTable(server);
  await crowd(
    server,
    times(CLIENTS, () => table),
    turns,
  );
  return table;
}

/** One client on a connection of its own. It throws on any answer but a 200, so only real work is timed. */
export class Player {
  readonly #connection: Connection;

  constructor(
    server: Listener,
    private readonly table: Table,
  ) {
    this.#connection = new Connection(server.url);
  }

  /** A 200-character declaration, a status patch, and one ledger, timeline and recap entry. */
  playTurn(): Promise<void> {
    const n = ++this.table.turns;
    const delta = {
      status_patch: { location: `Mooring ${n}`, condition: { health: "sound", fatigue: n % 4 } },
      ledger_append: [{ account: "coin", amount: 1, unit: "coin", memo: `Found under boat ${n}` }],
      timeline_append: [{ summary: `The keeper searched mooring ${n}.` }],
      recap_append: `Mooring ${n} held a coin and nothing else.`,
    };
    const body = JSON.stringify({ turn_id: `turn-${n}`, declaration: DECLARATION, delta });
    return this.#send("POST", pathTo(endpoints.playTurn, { id: this.table.id }), body);
  }

  /** A bare declaration, which with no model set goes to the oracle. */
  declare(): Promise<void> {
    const body = JSON.stringify({ turn_id: `turn-${++this.table.turns}`, declaration: "I try to climb the sea wall." });
    return this.#send("POST", pathTo(endpoints.playTurn, { id: this.table.id }), body);
  }

  read(name: string): Promise<void> {
    return this.#send("GET", pathTo(endpoints.runCommand, { id: this.table.id, name }));
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  // The clients share the machine with the server, so they use the cheapest interface there is.
  #send(method: string, path: string, body?: string): Promise<void> {
    const headers = { authorization: `Bearer ${this.table.token}`, "content-type": "application/json" };
    return new Promise((resolve, reject) => {
      let status = 0;
      this.#connection.dispatch(
        { method, path, headers, body },
        {
          onRequestStart() {},
          onResponseStart(_, statusCode) {
            status = statusCode;
          },
          onResponseEnd: () => (status === 200 ? resolve() : reject(new Error(`${method} ${path} answered ${status}`))),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }
}
