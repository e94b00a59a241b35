import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { within } from "../../lib/flow/within.ts";
import { ENV } from "./consumer.ts";
import { CONFIG, startModel } from "./durable.ts";

export const BIN = "node_modules/.bin/turnkeeper";
const START_MS = 180_000;

/** Runs the installed `turnkeeper serve`, on private stores, for as long as `work` takes. */
export async function withServer<T>(project: string, work: (url: string, token: string) => Promise<T>): Promise<T> {
  const model = await startModel();
  writeFileSync(join(project, "teams.json"), JSON.stringify(CONFIG));
  const env = { ...ENV, TURNKEEPER_MODEL: "loop/stand-in", TURNKEEPER_PROVIDER_LOOP_URL: model.url };
  const child = spawn(join(project, BIN), ["serve", "--port", "0"], {
    cwd: project,
    env: { ...env, TURNKEEPER_TEAMS_CONFIG: "teams.json" },
  });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  try {
    for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(100)) {
      if (child.exitCode !== null || child.signalCode !== null) break;
      const url = output.match(/listening on (\S+)\n/)?.[1];
      if (url && (await fetch(`${url}/readyz`)).ok)
        return await work(url, readFileSync(join(project, ".turnkeeper/operator-token"), "utf8").trim());
    }
    throw new Error("the server did not become ready");
  } catch (error) {
    console.error(output.replace(/(tk_|#link=)\S+/g, "$1…"));
    throw error;
  } finally {
    model.stop();
    child.kill();
    await within(30_000, exited).catch(() => child.kill("SIGKILL"));
  }
}
