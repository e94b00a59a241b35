/** Compatibility receipts: the Legion contract's, which we only check, and our own. Neither is signed. */
import { type Document, parseAllDocuments } from "yaml";
import * as z from "zod";
import { digestOfBytes } from "./document.ts";

const DSH_RECEIPT = "dsh-legion-compatibility-receipt-v2";
export const OWN_RECEIPT = "turnkeeper-compatibility-receipt-v1";

const Text = z.string().min(1);
const Version = z.string().regex(/^\d+\.\d+\.\d+([-+][\w.+-]+)?$/, "must be an exact version");
const StoreVersion = z.string().regex(/^\d+/, "must be a version");
const Least = z.string().regex(/^>=\d+(\.\d+)*$/, "must be >= and a version");
// The contract does not say whether the algorithm is named.
const Digest = z.string().regex(/^(sha256:)?[0-9a-f]{64}$/, "must be a SHA-256 digest");
const Packages = z.array(z.strictObject({ name: Text, version: Version })).min(1);

const portable = {
  platform: Text,
  nodeVersion: z.string().regex(/^v?\d+\.\d+\.\d+/, "must be a version"),
  packageVersion: Version,
  tarballSha256: Digest,
  consumerLockfileFile: Text,
  consumerLockfileSha256: Digest,
  durableMutation: z.boolean(),
  durableDiagnostics: z.array(Text),
  status: z.literal("passed"),
};

const DshReceipt = z.strictObject({
  schemaVersion: z.literal(DSH_RECEIPT),
  ...portable,
  requestedDshVersion: Text,
  resolvedDshVersion: Version,
  dshDependencies: Packages,
  capabilityMode: z.literal("rc6-replay-only-fail-closed"),
});

const OwnReceipt = z.strictObject({
  schemaVersion: z.literal(OWN_RECEIPT),
  ...portable,
  requestedPostgresVersion: Least,
  observedPostgresVersion: StoreVersion,
  requestedRedisVersion: Least,
  observedRedisVersion: StoreVersion,
  installedPackages: Packages,
  /** `reused`: the checkout's build of the same better-sqlite3 was copied in, and not compiled again. */
  sqliteAddon: z.enum(["installed", "reused"]),
  capabilityMode: z.enum(["durable-journal", "replay-only-fail-closed"]),
});
export type OwnReceipt = z.infer<typeof OwnReceipt>;

const Receipt = z.discriminatedUnion("schemaVersion", [DshReceipt, OwnReceipt]);
type Receipt = z.infer<typeof Receipt>;
type Package = z.infer<typeof Packages>[number];

const Lockfile = z.object({
  packages: z.record(z.string(), z.object({ name: Text.optional(), version: Text.optional() })),
});

function lockfileIn(document: Document): z.infer<typeof Lockfile> | undefined {
  try {
    return document.errors.length === 0 ? Lockfile.safeParse(document.toJS()).data : undefined;
  } catch {
    // A bad alias is not among the errors: it throws when it is resolved.
    return undefined;
  }
}

/** The packages in a lockfile of npm's or pnpm's. JSON is YAML too. Empty if it is neither. */
export function lockedPackages(bytes: Uint8Array): Package[] {
  return parseAllDocuments(new TextDecoder().decode(bytes), { uniqueKeys: false }).flatMap((document) => {
    const lockfile = lockfileIn(document);
    return Object.entries(lockfile?.packages ?? {}).flatMap(([key, entry]) => {
      const [, pnpmName, pnpmVersion] = key.match(/^\/?(@?[^@]+)@(\d[^(]*)/) ?? [];
      const name = entry.name ?? key.match(/.*node_modules\/(.+)$/)?.[1] ?? pnpmName;
      const version = entry.version ?? pnpmVersion;
      return key && name && version ? [{ name, version }] : [];
    });
  });
}

function* contradictions(receipt: Receipt): Generator<string> {
  if (receipt.durableMutation !== (receipt.capabilityMode === "durable-journal"))
    yield `durableMutation: cannot be ${receipt.durableMutation} in the mode ${receipt.capabilityMode}`;
  if (!receipt.durableMutation && receipt.durableDiagnostics.length === 0)
    yield "durableDiagnostics: must say why durable mutation is unavailable";
  if (receipt.schemaVersion === DSH_RECEIPT) {
    const { requestedDshVersion: requested, resolvedDshVersion: resolved } = receipt;
    if (Version.safeParse(requested).success && requested !== resolved)
      yield `resolvedDshVersion: ${resolved} is not the ${requested} that was requested`;
    for (const { name, version } of receipt.dshDependencies)
      if (version !== resolved) yield `dshDependencies: ${name} is ${version}, not ${resolved}`;
    return;
  }
  for (const store of ["Postgres", "Redis"] as const) {
    const [observed, requested] = [receipt[`observed${store}Version`], receipt[`requested${store}Version`]];
    if (observed.localeCompare(requested.slice(2), "en", { numeric: true }) < 0)
      yield `observed${store}Version: ${observed} is not ${requested}`;
  }
  if (
    !receipt.installedPackages.some(({ name, version }) => name === "turnkeeper" && version === receipt.packageVersion)
  )
    yield `installedPackages: must hold turnkeeper ${receipt.packageVersion}`;
}

function* mismatches(receipt: Receipt, { tarball, lockfile }: Bound): Generator<string> {
  const differs = (bytes: Uint8Array, digest: string) => !digestOfBytes(bytes).endsWith(digest);
  if (tarball && differs(tarball, receipt.tarballSha256))
    yield `tarballSha256: the tarball's is ${digestOfBytes(tarball)}`;
  if (!lockfile) return;
  if (differs(lockfile, receipt.consumerLockfileSha256))
    return yield `consumerLockfileSha256: the lockfile's is ${digestOfBytes(lockfile)}`;
  const locked = lockedPackages(lockfile);
  const foreign = receipt.schemaVersion === DSH_RECEIPT;
  for (const { name, version } of foreign ? receipt.dshDependencies : receipt.installedPackages) {
    const versions = locked.filter((one) => one.name === name).map((one) => one.version);
    if (!versions.includes(version)) yield `the lockfile does not hold ${name} ${version}`;
    else if (foreign && versions.some((other) => other !== version))
      yield `the lockfile holds a second version of ${name}`;
  }
}

/** The files that a receipt names by digest. */
interface Bound {
  tarball?: Uint8Array;
  lockfile?: Uint8Array;
}

export function verifyReceipt(given: unknown, files: Bound = {}) {
  const { data, error } = Receipt.safeParse(given);
  const errors = data
    ? [...contradictions(data), ...mismatches(data, files)]
    : error.issues.map(({ path, message }) => `${path.join(".") || "the receipt"}: ${message}`);
  return {
    status: errors.length === 0 ? "PASS" : "FAIL",
    schema_version: data?.schemaVersion ?? null,
    errors,
    unchecked: (["tarball", "lockfile"] as const).filter((name) => !data || !files[name]),
  };
}
