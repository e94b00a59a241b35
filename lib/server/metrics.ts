/** What one process counts. No label holds a campaign, a group or anybody's text, so the number of series is bounded. */
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Redis } from "ioredis";
import { AggregatorRegistry, Counter, Gauge, Histogram, Registry, type RegistryContentType } from "prom-client";
import { repeat } from "../flow/repeat.ts";
import { anyWorker } from "../queue/locks.ts";
import { allReadings, leaveReading, READING_MS } from "../queue/readings.ts";
import type { Queries } from "../store/database.ts";
import { backlog, queueTotals } from "../store/overview.ts";

export type Metrics = ReturnType<typeof openMetrics>;

export function openMetrics(db: Queries, redis: Redis, prefix: string) {
  const registry = new Registry();
  // Each process has series of its own, or one that ended would look like a reset of the sum.
  const self = `${hostname()}-${randomUUID().slice(0, 8)}`;
  registry.setDefaultLabels({ process: self });
  const named = (name: string, help: string) => ({ name: `turnkeeper_${name}`, help, registers: [registry] });
  const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
    new Counter({ ...named(name, help), labelNames });
  const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];
  const cpu = counter("cpu_seconds_total", "Processor time.");
  const memory = new Gauge(named("memory_bytes", "Resident memory."));

  function reading() {
    const { user, system } = process.cpuUsage();
    cpu.reset();
    cpu.inc((user + system) / 1e6);
    memory.set(process.memoryUsage.rss());
    return registry.getMetricsAsJSON();
  }

  async function others(): Promise<object[]> {
    const readings = Object.entries(await allReadings(redis, prefix).catch(() => ({})));
    return readings.flatMap(([name, text]) => (name === self ? [] : [JSON.parse(text)]));
  }

  return {
    requests: new Histogram({
      ...named("request_seconds", "Time to answer a request, any wait for a job included."),
      labelNames: ["route"],
      buckets,
    }),
    refusals: counter("refusals_total", "Requests that were refused.", "code"),
    commits: new Histogram({ ...named("commit_seconds", "Time to commit one batch of turns."), buckets }),
    turns: counter("turns_total", "Turns that a worker has ended or held.", "status"),
    modelCalls: counter(
      "model_calls_total",
      "Calls to models, by whose key paid and how they ended.",
      "payer",
      "result",
    ),
    modelTokens: counter("model_tokens_total", "Tokens sent to models and received.", "payer", "direction"),
    deliveries: counter("deliveries_total", "Tries to deliver an event.", "kind", "result"),

    /** Every process's series, and the state of the queues, in Prometheus's text format. */
    async scrape(): Promise<string> {
      const everyone = AggregatorRegistry.aggregate([await reading(), ...(await others())]);
      await gaugeQueues(everyone, db, await anyWorker(redis, prefix).catch(() => false));
      return everyone.metrics();
    },
    stop: repeat(
      READING_MS,
      async () => leaveReading(redis, prefix, self, JSON.stringify(await reading())),
      () => {},
    ),
  };
}

async function gaugeQueues(registry: Registry<RegistryContentType>, db: Queries, hasWorker: boolean): Promise<void> {
  const gauge = (name: string, help: string, value: number) =>
    new Gauge({ name: `turnkeeper_${name}`, help, registers: [registry] }).set(value);
  // An outage is when the other series are wanted most.
  const found = await Promise.all([queueTotals(db), backlog(db)]).catch(() => undefined);
  gauge("worker_up", "1 if Redis answers and some worker is running.", Number(hasWorker));
  gauge("postgres_up", "1 if Postgres answers.", Number(found !== undefined));
  if (!found) return;
  const [{ waiting, oldest_seconds, held }, { jobs, runs, failingOutlets }] = found;
  gauge("queue_depth", "Turns in line.", waiting);
  gauge("queue_age_seconds", "How long ago the oldest turn in line was accepted.", oldest_seconds ?? 0);
  gauge("turns_held", "Turns that wait for a GM.", held);
  gauge("jobs_open", "Imports, exports, forks and verifications that have not ended.", jobs);
  gauge("runs_open", "Team Runs that have not ended.", runs);
  gauge("outlets_failing", "Webhooks and Discord channels whose last delivery failed.", failingOutlets);
}
