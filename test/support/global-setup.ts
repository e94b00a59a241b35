/** One PostgreSQL and one Redis for the whole run. `freshStores` divides them among the tests. */
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { dockerAnswers, POSTGRES_IMAGE, REDIS_IMAGE } from "../../infra/containers.ts";
import { messageOf } from "../../infra/run.ts";
import { type StoreUrls, startStores } from "../../infra/stores.ts";

declare module "vitest" {
  interface ProvidedContext {
    stores: StoreUrls;
  }
}

const SETTING = /^(TURNKEEPER_(?!SHARED$)|DISCORD_|(DATABASE|REDIS)_URL$|(OPENAI|OPENROUTER|ANTHROPIC)_API_KEY$)/;

export default async function setup(project: TestProject) {
  // The tests' processes inherit ours, and a developer's own settings would have them call, and pay, a real model.
  for (const name of Object.keys(process.env)) if (SETTING.test(name)) delete process.env[name];
  const containers = (await dockerAnswers()) ? await inContainers().catch(explain) : undefined;
  const { stop, ...urls } = containers ?? (await inTemporaryFolder());
  project.provide("stores", urls);
  return stop;
}

/** An engine can answer and still be unable to pull an image. */
function explain(error: unknown): undefined {
  console.warn(`Docker could not run the stores, so they run without it: ${messageOf(error)}`);
}

async function inContainers() {
  const { GenericContainer, Wait } = await import("testcontainers");
  const password = randomBytes(24).toString("hex");
  const postgres = await new GenericContainer(POSTGRES_IMAGE)
    .withEnvironment({ POSTGRES_PASSWORD: password, POSTGRES_INITDB_ARGS: "--encoding=UTF8 --locale=C" })
    .withCommand(["postgres", "-c", "max_connections=200"])
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and then again.
    .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
    .start();
  const redis = await new GenericContainer(REDIS_IMAGE)
    .withCopyContentToContainer([{ content: `requirepass ${password}\n`, target: "/etc/valkey.conf", mode: 0o644 }])
    .withCommand(["valkey-server", "/etc/valkey.conf"])
    .withExposedPorts(6379)
    .withWaitStrategy(Wait.forLogMessage(/Ready to accept connections/))
    .start()
    .catch(async (error) => {
      await postgres.stop();
      throw error;
    });
  return {
    databaseUrl: `postgres://postgres:${password}@${postgres.getHost()}:${postgres.getMappedPort(5432)}/postgres`,
    redisUrl: `redis://:${password}@${redis.getHost()}:${redis.getMappedPort(6379)}/0`,
    async stop() {
      await Promise.all([postgres.stop(), redis.stop()]);
    },
  };
}

async function inTemporaryFolder() {
  const dataDir = mkdtempSync(join(tmpdir(), "turnkeeper-"));
  const remove = () => rmSync(dataDir, { recursive: true, force: true });
  const stores = await startStores({ dataDir, say: console.log }).catch((error) => {
    remove();
    throw error;
  });
  return { ...stores, stop: () => stores.stop().finally(remove) };
}
