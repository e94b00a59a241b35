import { isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { runningStores, startStores } from "../../infra/stores.ts";
import { openTeams } from "../../lib/dm/teams.ts";
import { narrowed } from "../../lib/evidence/register.ts";
import { openServices } from "../../lib/server/services.ts";
import { readSettings, type Settings } from "../../lib/server/settings.ts";
import { addSignInLink } from "../../lib/store/sessions.ts";
import { hashSecret, newSecret } from "../../lib/store/tokens.ts";
import { startApi } from "../api/api.ts";
import { answerHealthChecks } from "../worker/health.ts";
import { startWorker } from "../worker/worker.ts";
import { dataFolder, KEY_FILE, kept, leaveAddress, TOKEN_FILE } from "./data-folder.ts";
import { SIGNALS } from "./interruptible.ts";
import { OUR_NAME } from "./output.ts";
import { OPEN_PACKS } from "./trial-inputs.ts";

type Role = "api" | "worker";

const DEFAULT_PORT = "8787";
/** How long requests that are under way get before the worker is told to stop. */
const ANSWERING_MS = 2000;

/** Runs the server's roles until it is told to stop, then stops what it started, last first. */
export async function runRoles(
  roles: Role[],
  options: { port?: string; host?: string; dataDir?: string },
): Promise<void> {
  const settings = readSettings(process.env, { atStart: true });
  const { host = "127.0.0.1", port = DEFAULT_PORT } = options;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error("--port must be a number from 0 to 65535.");
  const { evidence } = settings;
  const teams = await openTeams(process.env, settings.teamsConfig, {
    enableDurableRuns: settings.durableRuns,
    narrow: async (catalog) => (evidence ? narrowed(catalog, evidence, OPEN_PACKS) : catalog),
  });
  const folder = dataFolder(options.dataDir);
  // Heard from the start, and every time: npm passes on a Ctrl-C that the terminal has sent us already.
  const told = new Promise((resolve) => {
    for (const signal of SIGNALS) process.on(signal, resolve);
  });
  let graceMs = 0;
  const stops: (() => Promise<unknown>)[] = [];
  try {
    const stores = await findStores(roles, settings, folder);
    if (stores.stop) stops.push(stores.stop);
    // Only processes that share the folder can reach its private database.
    const folderKey = settings.databaseUrl ? undefined : kept(folder, KEY_FILE, newSecret).secret;
    const services = await openServices(settings, teams, stores, folderKey);
    stops.push(services.close);
    // The API's turn to stop comes after the worker's, so that whoever waits for a ruling is still told of it.
    const afterWorker = stops.length;
    const worker = roles.includes("worker") && (await startWorker(services));
    if (worker) stops.push(() => worker.stop(graceMs));
    if (roles.includes("api")) {
      const token = settings.operatorToken ? undefined : kept(folder, TOKEN_FILE, newSecret);
      const operatorToken = settings.operatorToken ?? token?.secret ?? "";
      const api = await startApi(services, { host, port: Number(port), operatorToken });
      stops.splice(afterWorker, 0, api.stop);
      stops.push(() => Promise.race([api.drain(), sleep(Math.min(graceMs, ANSWERING_MS))]));
      const url = `http://${reachable(host)}:${api.port}`;
      // A role run by itself with all its settings given, as in a container, needs no folder.
      if (token || roles.length > 1) leaveAddress(folder, url);
      // Nothing that can fail comes after saying that the server is up.
      const code = roles.length > 1 && (await addSignInLink(services.db.queries, hashSecret(operatorToken)));
      console.log(`Turnkeeper is listening on ${url}`);
      if (token)
        console.log(
          token.isNew
            ? `Operator token: ${token.secret} (kept in ${token.file})`
            : `The operator token is in ${token.file}`,
        );
      if (code) console.log(firstTurn(`${settings.publicUrl ?? url}/#link=${code}`, options.dataDir));
    } else {
      if (options.port) stops.push(await answerHealthChecks(services, { host, port: Number(port) }));
      console.log("Turnkeeper's worker is running");
    }
    // Somebody at a terminal wants it to stop now, and nothing is lost by that.
    if ((await told) === "SIGTERM") graceMs = settings.drainMs;
  } finally {
    for (const stop of stops.reverse())
      await stop().catch((error) => console.error(`While stopping: ${error.message}`));
  }
  // A BullMQ worker that is closed while it reconnects leaves the new socket open, and the process would never end.
  process.exit();
}

/** Only `serve` starts stores. A single role joins those that the environment names, or that a `serve` is running. */
async function findStores(roles: Role[], { databaseUrl, redisUrl }: Settings, dataDir: string) {
  if (databaseUrl && redisUrl) return { databaseUrl, redisUrl, stop: undefined };
  if (roles.length > 1) return startStores({ dataDir, databaseUrl, redisUrl, say: console.log });
  const running = await runningStores(dataDir);
  if (!running) throw new Error(`Set DATABASE_URL and REDIS_URL, or first run \`turnkeeper serve\` on ${dataDir}.`);
  return { databaseUrl: databaseUrl ?? running.databaseUrl, redisUrl: redisUrl ?? running.redisUrl, stop: undefined };
}

function reachable(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "127.0.0.1";
  return isIPv6(host) ? `[${host}]` : host;
}

function firstTurn(link: string, dataDir: string | undefined): string {
  const where = dataDir === undefined ? "" : ` --data-dir '${dataDir.replaceAll("'", "'\\''")}'`;
  return `
To play or run a game in your browser, open this. It works once, within the hour, and \`${OUR_NAME} web\` prints another:

  ${link}

To play the starter adventure in another terminal, in this folder:

  ${OUR_NAME} play${where}

Or run a campaign of your own (ID is what the first command prints):

  ${OUR_NAME} create --title "First night"${where}
  ${OUR_NAME} turn --campaign ID --turn-id 1 --declaration "I light the lamp." --delta-json '{"recap_append": "The lamp is lit."}'${where}
  ${OUR_NAME} command --campaign ID --name /recap${where}

Ctrl-C stops the server.`;
}
