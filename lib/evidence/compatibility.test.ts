import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { lockedPackages, verifyReceipt } from "./compatibility.ts";

const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");
const tarball = Buffer.from("a tarball");
const pnpm = Buffer.from("lockfileVersion: '9.0'\npackages:\n  '@dsh/core@0.1.0-rc.6':\n    resolution: {}\n");
const npm = Buffer.from(JSON.stringify({ packages: { "": {}, "node_modules/turnkeeper": { version: "1.1.0" } } }));
const portable = (lockfile) => ({
  platform: "linux",
  nodeVersion: "v22.1.0",
  packageVersion: "1.1.0",
  tarballSha256: `sha256:${sha(tarball)}`,
  consumerLockfileFile: "lockfile",
  consumerLockfileSha256: sha(lockfile),
  status: "passed",
});
const dsh = {
  ...portable(pnpm),
  schemaVersion: "dsh-legion-compatibility-receipt-v2",
  requestedDshVersion: "0.1.0-rc.6",
  resolvedDshVersion: "0.1.0-rc.6",
  dshDependencies: [{ name: "@dsh/core", version: "0.1.0-rc.6" }],
  capabilityMode: "rc6-replay-only-fail-closed",
  durableMutation: false,
  durableDiagnostics: ["LEGION_DURABLE_FLUSH_UNAVAILABLE"],
};
const own = {
  ...portable(npm),
  schemaVersion: "turnkeeper-compatibility-receipt-v1",
  requestedPostgresVersion: ">=15",
  observedPostgresVersion: "15.4",
  requestedRedisVersion: ">=6.2",
  observedRedisVersion: "10.0.1",
  installedPackages: [{ name: "turnkeeper", version: "1.1.0" }],
  sqliteAddon: "installed",
  capabilityMode: "durable-journal",
  durableMutation: true,
  durableDiagnostics: [],
};

test.each([
  [dsh, pnpm],
  [own, npm],
])("a sound receipt passes with its own files alone, and needs every field: %#", (receipt, lockfile) => {
  expect(verifyReceipt(receipt, { tarball, lockfile })).toMatchObject({ status: "PASS", unchecked: [] });
  expect(verifyReceipt(receipt)).toMatchObject({ status: "PASS", unchecked: ["tarball", "lockfile"] });
  expect(verifyReceipt(receipt, { tarball: lockfile, lockfile: tarball }).errors).toEqual([
    expect.stringMatching(/^tarballSha256/),
    expect.stringMatching(/^consumerLockfileSha256/),
  ]);
  for (const name of Object.keys(receipt))
    expect(verifyReceipt({ ...receipt, [name]: undefined }).errors[0]).toMatch(name);
});

test.each([
  ["status", dsh, { status: "failed" }],
  ["signature", dsh, { signature: "x" }],
  ["capabilityMode", dsh, { capabilityMode: "durable-journal" }],
  ["durableMutation", dsh, { durableMutation: true }],
  ["durableDiagnostics", dsh, { durableDiagnostics: [] }],
  ["was requested", dsh, { requestedDshVersion: "0.2.0" }],
  ["is 0.2.0", dsh, { dshDependencies: [{ name: "@dsh/core", version: "0.2.0" }] }],
  ["does not hold @dsh/llm", dsh, { dshDependencies: [{ name: "@dsh/llm", version: "0.1.0-rc.6" }] }],
  ["observedPostgresVersion", own, { observedPostgresVersion: "9.6" }],
  ["installedPackages", own, { packageVersion: "2.0.0" }],
])("a receipt is refused: %s", (error, receipt, change) => {
  expect(verifyReceipt({ ...receipt, ...change }, { lockfile: receipt === dsh ? pnpm : npm })).toMatchObject({
    status: "FAIL",
    errors: expect.arrayContaining([expect.stringContaining(error)]),
  });
});

test.each([
  ["an alias to nothing", "packages: *gone"],
  ["too many aliases", `a: &a [1]\npackages: [${"*a, ".repeat(200)}]`],
])("a lockfile with %s holds no packages", (_, text) => expect(lockedPackages(Buffer.from(text))).toEqual([]));
