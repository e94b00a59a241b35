import type { Redis } from "ioredis";
import type { ServerTeams } from "../dm/teams.ts";
import { type Log, makeLog } from "../flow/log.ts";
import { type Notices, openNotices } from "../queue/notices.ts";
import { openQueues, type Queues } from "../queue/queues.ts";
import { connectRedis, type RedisPlace } from "../queue/redis.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { prepareDatabase } from "../store/migrate.ts";
import { GroupTeams } from "./group-teams.ts";
import { type Metrics, openMetrics } from "./metrics.ts";
import type { Limits, Settings } from "./settings.ts";
import { Vault } from "./vault.ts";

/** What the API and the worker both stand on. */
export interface Services extends Notices {
  db: Database;
  databaseUrl: string;
  redis: Redis;
  place: RedisPlace;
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
  const { prefix, key } = await prepareDatabase(databaseUrl);
  const place = { url: redisUrl, prefix };
  const current = settings.secretKey ?? folderKey ?? key;
  if (current === key)
    log.warn("TURNKEEPER_SECRET_KEY is not set, so the key to stored secrets lies in the database beside them");
  const redis = await connectRedis(place, log);
  const db = openDatabase(databaseUrl);
  const queues = openQueues(redis, place.prefix);
  const vault = new Vault(current, [folderKey ?? key, key]);
  const metrics = openMetrics(db.queries, redis, prefix);
  return {
    db,
    databaseUrl,
    redis,
    place,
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
      await db.close();
    },
  };
}
