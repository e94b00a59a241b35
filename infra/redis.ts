/** A private Redis or Valkey. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { accountFor, Home } from "./account.ts";
import { type Address, chooseAddress } from "./address.ts";
import { livesInContainer, REDIS_IMAGE, startContainer } from "./containers.ts";
import { keepRunning, stopRecorded } from "./daemon.ts";
import { keptPassword, writePrivate } from "./files.ts";
import { obtain } from "./obtain.ts";
import type { Need } from "./programs.ts";
import type { Say, Store } from "./store.ts";

const SOCKET = "redis.sock";
const STOP = "SIGTERM";

// One fsync a second is enough: Redis holds nothing that Postgres cannot rebuild. BullMQ breaks if keys are evicted.
const SETTINGS = ["maxmemory-policy noeviction", "appendonly yes", "appendfsync everysec", 'save ""'];

export const REDIS_NEED: Need = {
  // BullMQ starts on Redis 5, but warns below 6.2.
  title: "Redis 6.2 or later (or Valkey)",
  variable: "REDIS_URL",
  programs: ["redis-server", "valkey-server"],
  companions: [],
  accepts: (major, minor) => major > 6 || (major === 6 && minor >= 2),
  places: ["/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"],
  copyName: "redis",
  apt: { prefix: "", pattern: /^(redis|valkey)-server$/, install: "redis-server" },
  conda: "valkey-server",
  brew: "valkey",
  dnf: "valkey",
};

export async function startRedis(folder: string, say: Say): Promise<Store> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await stopRecorded(folder, STOP);
  const password = keptPassword(folder);
  const settings = [...SETTINGS, `requirepass ${password}`];
  const path = join(folder, "home");
  const account = await accountFor(path);
  const program = livesInContainer(folder)
    ? "container"
    : await obtain(REDIS_NEED, { account, containerWillDo: true, say });
  if (program === "container") return inContainer(folder, settings, password, say);

  const home = await Home.make(path, account);
  const address = await chooseAddress(folder, join(path, SOCKET));
  const listening =
    "path" in address
      ? ["port 0", `unixsocket ${SOCKET}`, "unixsocketperm 700"]
      : [`bind ${address.host}`, `port ${address.port}`];
  const config = join(path, "redis.conf");
  writePrivate(config, [...settings, ...listening].join("\n"));
  await home.handOver(config);
  const stop = await keepRunning(
    {
      title: "Redis",
      folder,
      home,
      program,
      args: [join(home.inside, "redis.conf"), "--dir", home.inside],
      address,
      stopSignal: STOP,
      staleFiles: [],
      check: () => ping(urlOf(address, password)),
      mend: (log) => discardUnreadable(path, log, say),
    },
    say,
  );
  say(`${program.file.endsWith("valkey-server") ? "Valkey" : "Redis"} ${program.version} is running in ${folder}`);
  return { url: urlOf(address, password), stop };
}

/** Data that is damaged, or was written by another build, is no reason to stay down. */
function discardUnreadable(home: string, log: string, say: Say): boolean {
  const saved = ["appendonlydir", "appendonly.aof"].map((name) => join(home, name)).filter(existsSync);
  if (saved.length === 0 || !/ # .*(append.only file|AOF|RDB)/i.test(log)) return false;
  say("Redis cannot read its saved data, so it starts empty. Waiting turns are queued again from PostgreSQL.");
  for (const path of saved) rmSync(path, { recursive: true });
  return true;
}

function inContainer(folder: string, settings: string[], password: string, say: Say): Promise<Store> {
  const script = "umask 077; printenv CONFIG > /etc/valkey.conf; chown valkey /etc/valkey.conf";
  return startContainer(
    folder,
    {
      image: REDIS_IMAGE,
      port: 6379,
      dataPath: "/data",
      env: { CONFIG: settings.join("\n") },
      command: ["sh", "-ec", `${script}; exec docker-entrypoint.sh valkey-server /etc/valkey.conf`],
      url: (address) => urlOf(address, password),
      check: (address) => ping(urlOf(address, password)),
    },
    say,
  );
}

/** ioredis reads a query as options, and a `path` there wins over the host. */
const urlOf = (address: Address, password: string): string =>
  "path" in address
    ? `redis://:${password}@localhost/0?path=${encodeURIComponent(address.path)}`
    : `redis://:${password}@${address.host}:${address.port}/0`;

async function ping(url: string): Promise<void> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null, commandTimeout: 5000 });
  // The calls below fail too.
  redis.on("error", () => {});
  try {
    await redis.connect();
    await redis.ping();
  } finally {
    if (redis.status !== "end") redis.disconnect();
  }
}
