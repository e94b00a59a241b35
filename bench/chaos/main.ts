/** `npm run chaos`: plays under faults, lets the cluster come to rest, and has the checker judge. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import * as z from "zod";
import { openDatabase } from "../../lib/store/database.ts";
import { figure } from "../measure.ts";
import { copyBuild, REMOVALS } from "./build.ts";
import { check, outstanding, takeovers, type Violation } from "./checker.ts";
import { Clients } from "./clients.ts";
import { type Defer, startCluster } from "./cluster.ts";
import type { History } from "./history.ts";
import { startOutside } from "./outside.ts";
import { loseLastJobs, playRound } from "./schedule.ts";

/** Work is stuck once nothing at all has moved for this long, so a slow machine only takes longer. */
const PATIENCE_MS = 40_000;

const text = { type: "string" } as const;
const { data: options, error } = z
  .object({
    seed: z.string().default("1"),
    turns: z.coerce.number().int().min(1).default(1),
    faults: z.coerce.number().int().min(1).default(1),
    without: z.enum([...REMOVALS.keys()]).optional(),
  })
  .safeParse(parseArgs({ options: { seed: text, turns: text, faults: text, without: text } }).values);
if (error) throw new Error(z.prettifyError(error));
const { seed, turns, faults, without } = options;

/** Waits for `left` to reach zero, for as long as it keeps changing. */
async function drain(left: () => Promise<number>): Promise<void> {
  let [last, since] = [Number.NaN, Date.now()];
  for (; last !== 0 && Date.now() - since < PATIENCE_MS; await sleep(200)) {
    const now = await left();
    if (now !== last) [last, since] = [now, Date.now()];
  }
}

async function run(folder: string, defer: Defer): Promise<Violation[]> {
  const history: History = { campaigns: [], faults: [], surprises: [] };
  const cli = await copyBuild(folder, REMOVALS.get(without ?? "") ?? []);
  const outside = await startOutside(history, defer);
  const onCrash = (what: string) => history.surprises.push(what);
  const cluster = await startCluster({ folder, cli, env: outside.env, defer, onCrash });
  const clients = new Clients(cluster, history);
  defer(() => clients.stop());
  await clients.start(seed, folder, outside.webhookUrl);
  const stage = { cluster, clients, outside, history };
  const { counts } = clients;

  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  await sleep(2000);
  for (let round = 1; counts.acknowledged < turns || history.faults.length < faults; round++) {
    const before = counts.acknowledged;
    await playRound(stage, `${seed}/${round}`);
    // Calm between rounds spreads the turns evenly over the faults.
    const due = turns * Math.min(1, history.faults.length / faults);
    await drain(async () => Math.max(0, due - counts.acknowledged));
    console.log(`${seconds().toFixed(0)} s: ${counts.acknowledged} turns, ${history.faults.length} faults`);
    if (counts.acknowledged === before) throw new Error("No turn was acknowledged in a whole round.");
  }

  const db = openDatabase(cluster.postgres.url);
  defer(db.close);
  // A client that is never acknowledged is for the checker to report, so neither wait is without end.
  const patiently = (work: Promise<void>) => Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
  await patiently(clients.rest());
  await patiently(loseLastJobs(stage));
  await drain(() => outstanding(db.queries, history));

  figure("load and recovery", seconds(), "s");
  for (const [name, count] of Object.entries(counts)) figure(name.replace(/[A-Z]/, " $&").toLowerCase(), count, "");
  const posts = history.campaigns.reduce((sum, { posted = [] }) => sum + posted.length, 0);
  figure("webhook posts", posts, "");
  figure("faults", history.faults.length, "");
  const deaths = takeovers(history);
  const clear = deaths.filter(({ overlapped }) => !overlapped).map(({ ms }) => ms);
  const rest = deaths.filter(({ overlapped }) => overlapped);
  if (clear.length > 0) figure(`longest takeover of ${clear.length} with no outage`, Math.max(...clear), "ms");
  if (rest.length > 0) {
    figure(`longest takeover of ${rest.length} that met an outage`, Math.max(...rest.map(({ ms }) => ms)), "ms");
    figure("longest wait before that outage began", Math.max(...rest.map(({ clearMs }) => clearMs)), "ms");
  }
  return check(db.queries, history);
}

const folder = await mkdtemp(join(tmpdir(), "turnkeeper-chaos-"));
const stops: (() => unknown)[] = [];
const interrupted = new Promise<never>((_, reject) => {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
});
let passed = false;
try {
  console.log(`Seed ${seed}${without ? `, without the ${without}` : ""}`);
  const violations = await Promise.race([run(folder, (stop) => stops.push(stop)), interrupted]);
  for (const rule of new Set(violations.map(([rule]) => rule))) {
    const broken = violations.filter(([other]) => other === rule);
    console.log(`${rule}: ${broken.length}, such as ${broken[0]?.[1]}`);
  }
  figure("violations", violations.length, "");
  passed = violations.length === 0;
} catch (failure) {
  console.error(failure);
}
for (const stop of stops.reverse()) await Promise.resolve().then(stop).catch(console.error);
if (passed) await rm(folder, { recursive: true, force: true });
else console.log(`The stores and product.log are kept in ${folder}`);
process.exit(passed ? 0 : 1);
