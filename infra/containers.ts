/** A private store in a Docker container, with its data in a volume that the data folder names. */
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Address, keptPort, LOOPBACK } from "./address.ts";
import { untilReady } from "./daemon.ts";
import { readIfThere, writePrivate } from "./files.ts";
import { run, succeeds } from "./run.ts";
import type { Say, Store } from "./store.ts";

export const POSTGRES_IMAGE = "postgres:17";
export const REDIS_IMAGE = "valkey/valkey:8";

interface Container {
  image: string;
  port: number;
  dataPath: string;
  /** Passed by name, so that no value is on a command line. */
  env: Record<string, string>;
  command: string[];
  url(address: Address): string;
  check(address: Address): Promise<void>;
}

export const dockerAnswers = (): Promise<boolean> =>
  succeeds(run("docker", ["version", "--format", "{{.Server.Version}}"], { timeout: 10_000 }));

const nameFile = (folder: string) => join(folder, "container");

/** Whether this store's data is in a volume. If so, starting it any other way would show an empty store. */
export const livesInContainer = (folder: string): boolean => existsSync(nameFile(folder));

export async function startContainer(folder: string, container: Container, say: Say): Promise<Store> {
  const { image, env } = container;
  const kept = readIfThere(nameFile(folder));
  if (kept && !(await dockerAnswers()))
    throw new Error(
      `The data of ${folder} is in the Docker volume ${kept}, and no Docker engine answers. Start Docker.`,
    );
  const name = kept ?? `turnkeeper-${randomBytes(6).toString("hex")}`;
  const docker = (...args: string[]) => run("docker", args, { env: { ...process.env, ...env } });
  async function stop() {
    if (!(await succeeds(docker("container", "inspect", name)))) return;
    await docker("stop", "-t", "30", name);
    await docker("rm", name);
  }

  await stop();
  say(`Starting ${image} in the container ${name}`);
  const address = { host: LOOPBACK, port: await keptPort(folder) };
  await docker(
    ...["create", "--name", name, "--shm-size", "256m"],
    ...["--publish", `${LOOPBACK}:${address.port}:${container.port}`, "--volume", `${name}:${container.dataPath}`],
    ...Object.keys(env).flatMap((variable) => ["--env", variable]),
    ...[image, ...container.command],
  );
  writePrivate(nameFile(folder), name);
  try {
    await docker("start", name);
    const isRunning = async () => (await docker("inspect", "--format", "{{.State.Running}}", name)).trim() === "true";
    if (await untilReady(() => container.check(address), isRunning)) return { url: container.url(address), stop };
  } catch (error) {
    await stop();
    throw error;
  }
  throw new Error(`${image} did not start. \`docker logs ${name}\` says why.`);
}
