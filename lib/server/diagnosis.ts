/** What only the server can see of its own health. It writes nothing, so it works on a read-only database. */
import { randomUUID } from "node:crypto";
import { genesis } from "../campaign/decide.ts";
import type { Json } from "../campaign/json.ts";
import { Keys } from "../campaign/keys.ts";
import { Refusal } from "../campaign/refusal.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { Diagnosis, Finding } from "../client/doctor-endpoints.ts";
import { causeOf } from "../flow/cause.ts";
import { within } from "../flow/within.ts";
import { anyWorker } from "../queue/locks.ts";
import { lockedSamples } from "../store/backups.ts";
import { listCampaigns } from "../store/campaigns.ts";
import { readConfiguration } from "../store/configuration.ts";
import { newKey } from "../store/founding.ts";
import type { Services } from "./services.ts";
import { WRONG_KEY } from "./vault.ts";

const STORE_MS = 3000;
const RULES_FAILED: Finding = {
  code: "rules_failed",
  detail: "The rules gave a wrong verdict on a known case.",
  mend: "Install Turnkeeper again on the server.",
};

function down(code: string, store: string, variable: string, error: unknown): Finding {
  return {
    code,
    detail: `${store} is not answering (${causeOf(error)}).`,
    mend: `Start ${store}, or correct ${variable} and restart the server.`,
  };
}

async function checkPostgres({ db: { queries }, vault }: Services) {
  const [configuration, samples] = await Promise.all([
    readConfiguration(queries),
    lockedSamples(queries),
    listCampaigns(queries, { only: "all", limit: 1 }),
  ]);
  const risks = [
    ["fsync", "corrupt the database"],
    ["synchronous_commit", "lose turns that were acknowledged"],
    ["full_page_writes", "leave pages half written"],
  ] as const;
  const findings: Finding[] = risks
    .filter(([name]) => configuration[name] === "off")
    .map(([name, risk]) => ({
      code: `${name}_off`,
      detail: `Postgres has ${name} off, so a crash can ${risk}.`,
      mend: `Run ALTER SYSTEM SET ${name} = on; SELECT pg_reload_conf(); and remove any override on its command line, the role, the database or PGOPTIONS.`,
    }));
  if (configuration.read_only === "on")
    findings.push({
      code: "database_read_only",
      detail: "Postgres is read-only, so nothing can be committed.",
      mend: "Point DATABASE_URL at the primary, or turn default_transaction_read_only off.",
    });
  if (!vault.opensAll(samples))
    findings.push({
      code: "secret_key_wrong",
      detail: WRONG_KEY,
      mend: "If that key is lost, remove those webhooks, bots and providers, and add them again.",
    });
  return { version: configuration.version, findings };
}

async function checkRedis({ redis, place }: Services) {
  // INFO, because hosted Redis often forbids CONFIG.
  const [info, worker] = await Promise.all([redis.info(), anyWorker(redis, place.prefix)]);
  const value = (name: string) => info.match(new RegExp(`^${name}:(\\S+)`, "m"))?.[1];
  const policy = value("maxmemory_policy");
  const findings: Finding[] = [];
  if (policy && policy !== "noeviction")
    findings.push({
      code: "redis_eviction",
      detail: `Redis has maxmemory-policy ${policy}, so it may drop locks and queued jobs.`,
      mend: "Run CONFIG SET maxmemory-policy noeviction, and put the same in its configuration.",
    });
  if (!worker)
    findings.push({
      code: "no_worker",
      detail: "No worker is running, so turns and exports wait.",
      mend: "Start `turnkeeper worker` with the same DATABASE_URL and REDIS_URL.",
    });
  return { version: value("redis_version") ?? null, worker, findings };
}

async function rulesDecide(): Promise<boolean> {
  const verdict = async (by: number) => {
    const world: Json = [
      { op: "create", id: "chest", type: "item", name: "Chest", inventory: { coin: 1 } },
      { op: "adjust", record: "chest", item: "coin", by },
    ];
    try {
      await genesis(
        { campaign_id: randomUUID(), title: "Doctor" },
        { world },
        new Keys(newKey()),
        timestamp(new Date()),
      );
      return "taken";
    } catch (error) {
      if (error instanceof Refusal) return error.code;
      throw error;
    }
  };
  return (await verdict(-1)) === "taken" && (await verdict(-2)) === "overdraft";
}

export async function diagnose(services: Services): Promise<Diagnosis> {
  const [postgres, redis, decides] = await Promise.all([
    within(STORE_MS, checkPostgres(services)).catch((error) => ({
      version: null,
      findings: [down("postgres_down", "Postgres", "DATABASE_URL", error)],
    })),
    within(STORE_MS, checkRedis(services)).catch((error) => ({
      version: null,
      worker: false,
      findings: [down("redis_down", "Redis", "REDIS_URL", error)],
    })),
    rulesDecide(),
  ]);
  return {
    reads: postgres.version !== null,
    decides,
    worker: redis.worker,
    postgres_version: postgres.version,
    redis_version: redis.version,
    findings: [...postgres.findings, ...redis.findings, ...(decides ? [] : [RULES_FAILED])],
  };
}
