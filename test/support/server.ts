import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";
import { vi } from "vitest";
import { canonical, parseJson } from "../../lib/campaign/json.ts";
import { freshStores } from "./stores.ts";

export const CLI = join(import.meta.dirname, "../../dist/apps/cli/main.js");
export const OPERATOR = "operator-token-for-tests";

export const eventually = (check, timeout = 20_000) => vi.waitFor(check, { timeout, interval: 25 });

/** Calls one API process. A body that is not a string or bytes is sent as canonical JSON. */
export function caller(url, token = OPERATOR) {
  async function call(method, path, body = undefined, headers = {}) {
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: raw ? body : canonical(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const isJson = response.headers.get("content-type")?.match(/json\b/);
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      text,
      body: isJson ? parseJson(text) : undefined,
    };
  }
  return {
    url,
    token,
    call,
    get: (path, headers = {}) => call("GET", path, undefined, headers),
    post: (path, body = undefined, headers = {}) => call("POST", path, body, headers),
    delete: (path) => call("DELETE", path),
    as: (other) => caller(url, other),
  };
}

/** Runs `serve`, `api` or `worker` until it says that it is up. `stop` gives its exit code. */
export async function startRole(args, env, onOutput = (_text) => {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        onOutput(text);
        const ready = output.match(/listening on (\S+)\n|worker is running/);
        if (ready) resolve(ready[1]);
      });
    exited.then(() => reject(new Error(`${args[0]} exited: ${output}`)));
  });
  async function stop(signal = "SIGTERM") {
    child.kill(signal);
    return (await exited)[0];
  }
  return { url, child, stop };
}

/** Real processes of the built product, on a database and a Redis of their own. */
export async function startCluster(env = {}) {
  const stores = await freshStores();
  const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
  const children = new Set();
  let output = "";

  async function start(role, extraEnv = {}, port = "0") {
    const args = [role, "--data-dir", folder, ...(role === "worker" && port === "0" ? [] : ["--port", port])];
    const settings = {
      DATABASE_URL: stores.databaseUrl,
      REDIS_URL: stores.redisUrl,
      TURNKEEPER_OPERATOR_TOKEN: OPERATOR,
      TURNKEEPER_LOG_LEVEL: "debug",
      TURNKEEPER_DRAIN_SECONDS: "0",
      TURNKEEPER_MAX_REQUESTS: "1000000",
      TURNKEEPER_MAX_FAILED_SIGN_INS: "1000000",
    };
    const { url, ...running } = await startRole(args, { ...settings, ...env, ...extraEnv }, (text) => {
      output += text;
    });
    children.add(running);
    return { ...caller(url), ...running };
  }

  const sql = new pg.Pool({ connectionString: stores.databaseUrl });
  // Dropping the database can reach a connection that is still closing.
  sql.on("error", () => {});
  const redis = new Redis(stores.redisUrl);
  return {
    ...stores,
    folder,
    sql,
    redis,
    /** Starts "serve", "api" or "worker". */
    start,
    /** All that the processes have printed and logged. */
    output: () => output,
    async stop() {
      await Promise.all([...children].map((child) => child.stop("SIGKILL")));
      await sql.end();
      redis.disconnect();
      await stores.drop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function withCluster(env, use) {
  const cluster = await startCluster(env);
  await use(cluster).finally(() => cluster.stop());
}

/** One `serve` process: the API's calls, with the cluster's own fields beside them. */
export async function startServer(env = {}) {
  const cluster = await startCluster(env);
  return { ...(await cluster.start("serve")), ...cluster };
}
