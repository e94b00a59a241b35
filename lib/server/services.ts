import type { Redis } from "ioredis";
import type { Teams } from "../dm/teams.ts";
import { type Log, makeLog } from "../flow/log.ts";
import { type Notices, openNotices } from "../queue/notices.ts";
import { openQueues, type Queues } from "../queue/queues.ts";
import { connectRedis, type RedisPlace } from "../queue/redis.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { prepareDatabase } from "../store/migrate.ts";
import type { Limits, Settings } from "./settings.ts";
import { Vault } from "./vault.ts";

/** What the API and the worker both stand on. */
export interface Services extends Notices {
  db: Database;
  databaseUrl: string;
  redis: Redis;
  place: RedisPlace;
  queues: Queues;
  teams: Teams;
  limits: Limits;
  settings: Settings;
  vault: Vault;
  log: Log;
  close(): Promise<void>;
}

export async function openServices(
  settings: Settings,
  teams: Teams,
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
  return {
    db,
    databaseUrl,
    redis,
    place,
    queues,
    ...openNotices(redis, place, log),
    teams,
    limits: settings.limits,
    settings,
    vault: new Vault(current, [folderKey ?? key, key]),
    log,
    async close() {
      await queues.close();
      redis.disconnect();
      await db.close();
    },
  };
}
