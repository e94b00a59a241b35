/** Two APIs and three workers on stores of their own, each of which can be killed and comes back. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { keptPort, LOOPBACK } from "../../infra/address.ts";
import { readIfThere } from "../../infra/files.ts";
import { startPostgres } from "../../infra/postgres.ts";
import { livePid } from "../../infra/processes.ts";
import { startRedis } from "../../infra/redis.ts";
import type { Say, Store } from "../../infra/store.ts";
import { newSecret } from "../../lib/store/tokens.ts";
import { startProxy } from "./proxy.ts";

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
/** Takes something to do when the run ends, however it ends. */
export type Defer = (stop: () => unknown) => void;

const START_MS = 30_000;

/** A process that is started again whenever it ends, as a supervisor would. */
class Role {
  #child: ChildProcess | undefined;
  #stopped = false;
  readonly #supervising: Promise<void>;
  ready = false;

  constructor(launch: () => ChildProcess, onCrash: (how: string) => void) {
    this.#supervising = this.#supervise(launch, onCrash);
  }

  async #supervise(launch: () => ChildProcess, onCrash: (how: string) => void): Promise<void> {
    for (; !this.#stopped; await sleep(300)) {
      const child = launch();
      this.#child = child;
      const impatience = setTimeout(() => child.kill("SIGKILL"), START_MS);
      if (child.stdout)
        createInterface(child.stdout).on("line", (line) => {
          if (!/listening on|worker is running/.test(line)) return;
          clearTimeout(impatience);
          this.ready = true;
        });
      const [code, signal] = await once(child, "close");
      clearTimeout(impatience);
      // One that starts while a store is down is right to give up.
      if (this.ready && signal !== "SIGKILL") onCrash(`${signal ?? code}`);
      this.ready = false;
    }
  }

  async up(): Promise<void> {
    for (const deadline = Date.now() + 3 * START_MS; !this.ready; await sleep(25))
      if (this.#stopped || Date.now() > deadline) throw new Error("A process did not start.");
  }

  signal(signal: NodeJS.Signals): void {
    if (signal === "SIGKILL") this.ready = false;
    this.#child?.kill(signal);
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.signal("SIGKILL");
    return this.#supervising;
  }
}

async function startStore(start: (folder: string, say: Say) => Promise<Store>, folder: string, defer: Defer) {
  let store = await start(folder, () => {});
  let queue: Promise<unknown> = Promise.resolve();
  /** One act at a time, so that each finds the store running. */
  const inTurn = (act: () => Promise<unknown>) => {
    queue = queue.then(act);
    return queue;
  };
  defer(() => queue.finally(() => store.stop()));
  const proxy = await startProxy(store.url);
  defer(proxy.stop);
  const restart = async () => {
    await store.stop();
    store = await start(folder, () => {});
  };
  return {
    url: store.url,
    proxy,
    inTurn,
    restart: () => inTurn(restart),
    kill: () =>
      inTurn(() => {
        const pid = livePid(readIfThere(join(folder, "process")), folder);
        if (!pid) throw new Error(`No process runs in ${folder}. A store in a container cannot be killed from here.`);
        process.kill(pid, "SIGKILL");
        return restart();
      }),
  };
}

export async function startCluster(options: {
  folder: string;
  cli: string;
  env: Record<string, string>;
  defer: Defer;
  onCrash(what: string): void;
}) {
  const { folder, cli, defer } = options;
  const postgres = await startStore(startPostgres, join(folder, "postgres"), defer);
  const redis = await startStore(startRedis, join(folder, "redis"), defer);
  const token = newSecret();
  // Nothing is inherited, so every other setting is the default.
  const env = {
    ...options.env,
    DATABASE_URL: postgres.proxy.url,
    REDIS_URL: redis.proxy.url,
    TURNKEEPER_OPERATOR_TOKEN: token,
    TURNKEEPER_MAX_REQUESTS: "1000000000",
  };
  const log = openSync(join(folder, "product.log"), "a");
  defer(() => closeSync(log));
  const start = (...args: string[]) => {
    const role = new Role(
      () => spawn(process.execPath, [cli, ...args], { env, cwd: folder, stdio: ["ignore", "pipe", log] }),
      (how) => options.onCrash(`${args[0]} ended by itself (${how})`),
    );
    defer(() => role.stop());
    return role;
  };
  const [apis, urls]: [Role[], string[]] = [[], []];
  while (apis.length < 2) {
    // The last port is taken by now, so this is another.
    const port = await keptPort(folder);
    const api = start("api", "--port", `${port}`);
    await api.up();
    apis.push(api);
    urls.push(`http://${LOOPBACK}:${port}`);
  }
  const workers = [start("worker"), start("worker"), start("worker")];
  const up = () => Promise.all([...apis, ...workers].map((role) => role.up()));
  await up();
  const flushRedis = () =>
    redis.inTurn(() => {
      const connection = new Redis(redis.url);
      return connection.flushall().finally(() => connection.disconnect());
    });
  return { postgres, redis, apis, workers, urls, token, up, flushRedis };
}
