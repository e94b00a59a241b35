/**
 * `npm run check:package`: packs the build, installs it elsewhere, uses it, and only then writes a receipt.
 * With `--git` it installs the checkout's last commit by its git URL instead.
 */
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import * as z from "zod";
import { Client } from "../../lib/client/client.ts";
import { lockedPackages, OWN_RECEIPT, type OwnReceipt } from "../../lib/evidence/compatibility.ts";
import { digestOfBytes } from "../../lib/evidence/document.ts";
import { CHECKOUT, install, pack, runIn, versionIn } from "./consumer.ts";
import { probeDurability } from "./durable.ts";
import { useLibraries } from "./libraries.ts";
import { BIN, withServer } from "./server.ts";

const LOCKFILE = "package-lock.json";
const Healthy = z.object({
  classification: z.literal("FULL PASS"),
  findings: z.array(z.unknown()).length(0),
  postgres_version: z.string(),
  redis_version: z.string(),
});

const { values } = parseArgs({ options: { compile: { type: "boolean", default: false }, git: { type: "boolean" } } });
const kept = join(CHECKOUT, ".compatibility");
const scratch = mkdtempSync(join(tmpdir(), "turnkeeper-"));
const project = join(scratch, "use");

const say = (text: string) => console.log(`${process.uptime().toFixed(0).padStart(4)} s  ${text}`);
const turnkeeper = async (...args: string[]) => JSON.parse(await runIn(project, join(project, BIN), ...args));

async function loadWebApp(url: string): Promise<void> {
  const assets = (await (await fetch(url)).text()).match(/assets\/[^"]+/g) ?? [];
  assert(
    assets.some((path) => path.endsWith(".js")),
    "the web app's page names no script",
  );
  for (const path of [...assets, "docs"]) {
    const response = await fetch(`${url}/${path}`);
    assert(response.ok && (await response.text()), `${path} is not served`);
  }
}

async function use(url: string, token: string) {
  await loadWebApp(url);
  say("the web app is served");
  const { id } = await turnkeeper("create", "--title", "Packed");
  const turn = await turnkeeper("turn", "--campaign", id, "--turn-id", "1", "--declaration", "I wait.");
  assert.equal(turn.status, "COMMITTED");
  await turnkeeper("export", "--campaign", id, "--output", "saved.zip");
  await turnkeeper("validate", "--campaign", "saved.zip", "--expect-hash", turn.transaction_hash);
  say("a turn commits, and its export validates");
  const health = Healthy.parse(await turnkeeper("doctor"));
  say(`doctor: ${health.classification}`);
  const capability = await probeDurability(new Client({ url, token }), id);
  say(`durable runs: ${capability.capabilityMode}`);
  await useLibraries(project, url, token);
  say("turnkeeper/client and turnkeeper/teams compile and run");
  return { health, capability };
}

/** npm builds a git install with its scripts, so they all run. There is no tarball for a receipt to name. */
async function checkGit(): Promise<void> {
  const url = `git+${pathToFileURL(resolve(CHECKOUT))}`;
  await install(project, url, true);
  say(`installed ${url}`);
  await withServer(project, use);
}

async function checkTarball(): Promise<void> {
  // An earlier receipt must not outlive a check that fails.
  rmSync(kept, { recursive: true, force: true });
  const tarball = await pack(scratch);
  const sqliteAddon = await install(project, tarball, values.compile);
  say(`installed ${basename(tarball)}`);
  const { health, capability } = await withServer(project, use);
  const lockfile = join(project, LOCKFILE);
  const receipt: OwnReceipt = {
    schemaVersion: OWN_RECEIPT,
    platform: `${process.platform}-${process.arch}`,
    nodeVersion: process.version,
    packageVersion: versionIn(join(project, "node_modules/turnkeeper")),
    tarballSha256: digestOfBytes(readFileSync(tarball)),
    consumerLockfileFile: LOCKFILE,
    consumerLockfileSha256: digestOfBytes(readFileSync(lockfile)),
    requestedPostgresVersion: ">=15",
    observedPostgresVersion: health.postgres_version,
    requestedRedisVersion: ">=6.2",
    observedRedisVersion: health.redis_version,
    // npm's record of what it unpacked, which leaves out other platforms' packages.
    installedPackages: lockedPackages(readFileSync(join(project, "node_modules/.package-lock.json"))),
    sqliteAddon,
    ...capability,
    status: "passed",
  };
  const draft = join(scratch, "receipt.json");
  writeFileSync(draft, `${JSON.stringify(receipt, null, 2)}\n`);
  await turnkeeper("compat", "verify", draft, "--tarball", tarball, "--lockfile", lockfile);
  mkdirSync(kept);
  for (const file of [tarball, lockfile, draft]) copyFileSync(file, join(kept, basename(file)));
  say(`wrote ${join(kept, "receipt.json")}`);
}

try {
  await (values.git ? checkGit() : checkTarball());
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
