import type { Redis } from "ioredis";
import { hashText } from "../campaign/hash.ts";
import type { ServerTeams } from "../dm/teams.ts";
import { causeOf, rootCause } from "../flow/cause.ts";
import { flushLog, type Log, makeLog } from "../flow/log.ts";
import { type Notices, openNotices } from "../queue/notices.ts";
import { openQueues, type Queues } from "../queue/queues.ts";
import { connectRedis, type RedisPlace } from "../queue/redis.ts";
import { lockedSamples } from "../store/backups.ts";
import { type Database, isOutage, openDatabase } from "../store/database.ts";
import { prepareDatabase } from "../store/migrate.ts";
import { GroupTeams } from "./group-teams.ts";
import { type Metrics, openMetrics } from "./metrics.ts";
import type { Limits, Settings } from "./settings.ts";
import { Vault, WRONG_KEY } from "./vault.ts";

/** What the API and the worker both stand on. */
export interface Services extends Notices {
  db: Database;
  databaseUrl: string;
  redis: Redis;
  place: RedisPlace;
  /** The same after a restore, unlike the prefix in Redis. It gives nothing away. */
  serverName: string;
  queues: Queues;
  /** The server's own. A campaign's come from `groupTeams`. */
  teams: ServerTeams;
  groupTeams: GroupTeams;
  metrics: Metrics;
  limits: Limits;
  settings: Settings;
  vault: Vault;
  log: Log;
  close(): Promise<void>;
}

export async function openServices(
  settings: Settings,
  teams: ServerTeams,
  { databaseUrl, redisUrl }: { databaseUrl: string; redisUrl: string },
  folderKey: string | undefined,
): Promise<Services> {
  const log = makeLog(settings.logLevel);
  const { prefix, key } = await prepareDatabase(databaseUrl).catch((error) => {
    const cause = rootCause(error);
    // Our own errors about the schema have no code.
    if (!(cause instanceof Error && "code" in cause) && !isOutage(error)) throw error;
    throw new Error(`Postgres cannot be used (${causeOf(error)}). Check DATABASE_URL.`);
  });
  const place = { url: redisUrl, prefix };
  const current = settings.secretKey ?? folderKey ?? key;
  if (current === key)
    log.warn("TURNKEEPER_SECRET_KEY is not set, so the key to stored secrets lies in the database beside them");
  const redis = await connectRedis(place, log);
  const db = openDatabase(databaseUrl);
  const queues = openQueues(redis, place.prefix);
  const vault = new Vault(current, [folderKey ?? key, key]);
  if (!vault.opensAll(await lockedSamples(db.queries))) log.error(WRONG_KEY);
  const metrics = openMetrics(db.queries, redis, prefix);
  return {
    db,
    databaseUrl,
    redis,
    place,
    serverName: `tk-${hashText(`name ${key}`).slice(0, 8)}`,
    queues,
    ...openNotices(redis, place, log),
    teams,
    groupTeams: new GroupTeams({ db: db.queries, teams, vault, settings, metrics, log }),
    metrics,
    limits: settings.limits,
    settings,
    vault,
    log,
    async close() {
      await Promise.all([metrics.stop(), queues.close()]);
      redis.disconnect();
      await Promise.all([db.close(), flushLog(log)]);
    },
  };
}
