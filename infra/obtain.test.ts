import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fetchCopy, findCopy, type Source } from "./copies.ts";
import { obtain } from "./obtain.ts";
import { findIn } from "./programs.ts";
import { REDIS_NEED } from "./redis.ts";
import { run } from "./run.ts";
import { startStores } from "./stores.ts";

const say = () => {};
const options = { account: {}, containerWillDo: true, say };
// With no places to look in, a Redis that is really installed cannot be found.
const need = { ...REDIS_NEED, places: [] };
let folder: string;

function script(file: string, text: string) {
  writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

beforeEach(async () => {
  folder = mkdtempSync("/tmp/tk-");
  // Root passes over a cache folder that other accounts cannot reach, as one under TMPDIR may be.
  await run("chmod", ["755", folder]);
  vi.stubEnv("XDG_CACHE_HOME", folder);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true, force: true });
});

test("with nothing to be found, the error ends in the command that installs it", async () => {
  vi.stubEnv("PATH", folder);
  await expect(obtain(need, options)).rejects.toThrow(
    /needs Redis 6\.2 or later.*Set REDIS_URL.*\n {2}((sudo )?apt-get install redis-server|brew install valkey)$/s,
  );
});

test("data from a PostgreSQL that is not to be had is left alone, and its version is named", async () => {
  vi.stubEnv("PATH", folder);
  const data = join(folder, "postgres/home/data");
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, "PG_VERSION"), "99\n");
  const attempt = () => startStores({ dataDir: folder, redisUrl: "redis://given", say });
  await expect(attempt()).rejects.toThrow(/needs PostgreSQL 99 .*install postgresql[-@]99$/s);
  expect(existsSync(join(data, "PG_VERSION"))).toBe(true);
  // The failure gave the folder up.
  await expect(attempt()).rejects.toThrow(/needs PostgreSQL 99/);
});

test("a program that is too old is passed over", async () => {
  vi.stubEnv("PATH", folder);
  script(join(folder, "redis-server"), "echo Redis server v=6.0.16 sha=00000000:0");
  script(join(folder, "valkey-server"), "echo Valkey server v=8.1.1 sha=00000000:0");
  expect(await obtain(need, options)).toMatchObject({ version: "8.1.1" });
});

test("a failed fetch is not kept, and fetches that race or ask by another name download once", async () => {
  let fetches = 0;
  const source: Source = {
    name: "test",
    command: "test",
    async fetch(_, target) {
      mkdirSync(target);
      script(join(target, "redis-server"), "echo Redis server v=7.0.15");
      if (++fetches === 1) throw new Error("cut off");
    },
    find: (wanted, copy, account) => findIn([copy], wanted, account),
  };
  const fetch = () => fetchCopy(need, source, {}, say);
  await expect(fetch()).rejects.toThrow("cut off");
  expect(await findCopy(need, source, {})).toBeUndefined();
  const [first, ...others] = await Promise.all([fetch(), fetch(), fetch()]);
  expect(others).toEqual([first, first]);
  expect(await fetchCopy({ ...need, copyName: "redis7" }, source, {}, say)).toEqual(first);
  expect(fetches).toBe(2);
});
