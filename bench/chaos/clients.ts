/** Clients that play, resend, duplicate and follow, and write down all that they are told. */
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import * as z from "zod";
import { Client } from "../../lib/client/client.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import { times } from "../measure.ts";
import { openTable } from "../table.ts";
import type { Cluster } from "./cluster.ts";
import type { CampaignHistory, History, SentTurn } from "./history.ts";
import { pick, type Random, seeded } from "./random.ts";

const BUSY = { campaigns: 12, clients: 16 };
/** These have one client, a webhook and model turns. A webhook takes one event at a time, and would trail a crowd. */
const QUIET = 4;
const SHARE = { model: 0.1, unwaited: 0.1, duplicated: 0.02, duplicatedInStorm: 0.5 };
const WAIT_S = 10;

const Answer = z.object({ code: z.string().optional(), transaction_hash: z.string().optional() });

type Table = CampaignHistory & { token: string };

export class Clients {
  readonly #agent = new Agent({ headersTimeout: (WAIT_S + 20) * 1000 });
  readonly #stop = new AbortController();
  readonly #tables: Table[] = [];
  readonly #players: Promise<void>[] = [];
  #playing = true;
  storm = false;
  readonly counts = { acknowledged: 0, modelTurns: 0, duplicates: 0, resends: 0, streamsOpened: 0 };

  constructor(
    private readonly cluster: Cluster,
    private readonly history: History,
  ) {
    setMaxListeners(0, this.#stop.signal);
  }

  async start(seed: string, folder: string, webhookUrl: string): Promise<void> {
    const server = { url: pick(this.cluster.urls, 0), token: this.cluster.token, pid: 0, folder };
    for (let n = 0; n < BUSY.campaigns + QUIET; n++) {
      const { id, token } = await openTable(server);
      const quiet = n < QUIET;
      if (quiet) await new Client(server).call(endpoints.createWebhook, { id, body: { url: webhookUrl } });
      this.#tables.push({ id, token, turns: new Map(), streamed: [], posted: quiet ? [] : undefined });
    }
    this.history.campaigns.push(...this.#tables);
    for (const [n, table] of this.#tables.entries()) await this.#follow(table, seeded(`${seed}/stream/${n}`));
    for (const [n, table] of this.#tables.entries())
      for (let client = 0; client < (table.posted ? 1 : BUSY.clients); client++)
        this.#players.push(this.#play(table, seeded(`${seed}/client/${n}/${client}`)));
  }

  /** Lets each client finish the turn that it is on. */
  async rest(): Promise<void> {
    this.#playing = false;
    await Promise.all(this.#players);
  }

  /** Hands each campaign one turn, and does not wait for its commit. */
  async lastTurns(): Promise<void> {
    await Promise.all(this.#tables.map((table) => this.#turn(table, "unwaited", 1, Math.random)));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all([this.rest(), this.#agent.destroy()]);
  }

  async #play(table: Table, random: Random): Promise<void> {
    while (this.#playing) {
      const draw = random();
      const kind = table.posted && draw < SHARE.model ? "model" : draw > 1 - SHARE.unwaited ? "unwaited" : "waited";
      const copies = random() < (this.storm ? SHARE.duplicatedInStorm : SHARE.duplicated) ? 2 : 1;
      await this.#turn(table, kind, copies, random);
    }
  }

  async #turn(table: Table, kind: "model" | "waited" | "unwaited", copies: number, random: Random): Promise<void> {
    const n = table.turns.size + 1;
    const delta = {
      status_patch: { location: `Mooring ${n}` },
      ledger_append: [{ account: "coin", amount: 1, unit: "coin", memo: `Found under boat ${n}` }],
      timeline_append: [{ summary: `The keeper searched mooring ${n}.` }],
      recap_append: `Mooring ${n} held a coin and nothing else.`,
    };
    const turn_id = `turn-${n}`;
    const body = JSON.stringify({ turn_id, declaration: "I search the quay.", ...(kind !== "model" && { delta }) });
    const turn: SentTurn = { sentAt: performance.now(), hashes: [] };
    table.turns.set(turn_id, turn);
    this.counts.duplicates += copies - 1;

    const insist = async () => {
      for (let ms = 100; !this.#stop.signal.aborted; ms = Math.min(2 * ms, 800)) {
        const answer = await this.#send(table, body, kind === "unwaited" ? 0 : WAIT_S, random).catch(() => undefined);
        const { status, code, transaction_hash } = answer ?? {};
        if (status === 200) {
          turn.hashes.push(transaction_hash ?? "none");
          turn.committedAt ??= performance.now();
        }
        // A model turn can still fail after its 202. A delta's 202 is a promise, so that one is never sent again.
        if (status === 200 || (status === 202 && kind !== "model")) {
          turn.acknowledgedAt ??= performance.now();
          return;
        }
        if (status && ![202, 429, 503].includes(status) && !(kind === "model" && code === "ruling_failed")) {
          this.history.surprises.push(`${table.id} ${turn_id} was answered ${status} ${code}`);
          return;
        }
        this.counts.resends++;
        await sleep(ms * (0.5 + random()));
      }
    };
    await Promise.all(times(copies, insist));
    if (turn.acknowledgedAt === undefined) return;
    this.counts.acknowledged++;
    if (kind === "model") this.counts.modelTurns++;
  }

  async #send({ id, token }: Table, body: string, wait: number, random: Random) {
    const answer = await request(pick(this.cluster.urls, random()) + pathTo(endpoints.playTurn, { id }), {
      dispatcher: this.#agent,
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", prefer: `wait=${wait}` },
      body,
    });
    const text = await answer.body.text();
    const isJson = String(answer.headers["content-type"]).includes("json");
    return { status: answer.statusCode, ...(isJson ? Answer.parse(JSON.parse(text)) : {}) };
  }

  /** The product's own client does the resuming, on either API. Settles once the stream is open. */
  #follow({ id, token, streamed }: Table, random: Random): Promise<void> {
    const { signal } = this.#stop;
    const client = new Client({
      url: pick(this.cluster.urls, 0),
      token,
      fetch: async ({ url, headers }) => {
        const response = await fetch(pick(this.cluster.urls, random()) + new URL(url).pathname, { headers, signal });
        if (response.status === 500) this.history.surprises.push(`${id}'s stream was answered 500`);
        return response;
      },
    });
    return new Promise((resolve) => {
      const onOpen = () => {
        this.counts.streamsOpened++;
        resolve();
      };
      const read = async () => {
        for await (const event of client.events({ id, after: "0", signal, onOpen }))
          if (event.type === "turn_committed")
            streamed.push({ seq: Number(event.event_id), hash: event.transaction_hash });
      };
      read()
        .catch((error) => this.history.surprises.push(`${id}'s stream gave up: ${error}`))
        .finally(resolve);
    });
  }
}
