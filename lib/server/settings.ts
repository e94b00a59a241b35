import { existsSync } from "node:fs";
import * as z from "zod";
import { describeIssues } from "../campaign/shapes.ts";
import { readAllowedHost } from "../flow/addresses.ts";

/** How long an answer from Postgres is trusted, and so the longest that a revoked token goes on working. */
export const TRUST_MS = 500;

const KiB = 1024;
function count(fallback: number, max?: number, min = 1) {
  const error = max ? `must be a whole number from ${min} to ${max}` : `must be a whole number, ${min} or more`;
  return z.coerce
    .number(error)
    .refine((n) => Number.isSafeInteger(n) && n >= min && n <= (max ?? n), error)
    .default(fallback);
}

const WebAddress = z
  .url({ protocol: /^https?$/, error: "must start with https:// or http://" })
  .transform((url) => url.replace(/\/+$/, ""));
export const Snowflake = z
  .string()
  .trim()
  .regex(/^\d{1,20}$/, "must be a Discord id, which is all digits");

const Hosts = z.string().transform((list, context) =>
  (list.match(/[^,\s]+/g) ?? []).flatMap((entry) => {
    const host = readAllowedHost(entry);
    if (!host)
      context.addIssue(`${JSON.stringify(entry)} must be a host or host:port, with no scheme, path or wildcard`);
    return host ?? [];
  }),
);

const Environment = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
    .optional(),
  REDIS_URL: z
    .string()
    .regex(/^(rediss?:\/\/|\/)/, "must start with redis:// or rediss://")
    .optional(),
  TURNKEEPER_OPERATOR_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "must be printable ASCII with no spaces")
    .optional(),
  TURNKEEPER_SECRET_KEY: z.string().min(32, "must be at least 32 characters").optional(),
  TURNKEEPER_PUBLIC_URL: WebAddress.refine(
    (url) => /^https?:\/\/[^/?#]+$/i.test(url),
    "must end after the host and port, since the web app is served from the root",
  ).optional(),
  DISCORD_PUBLIC_KEY: z
    .string()
    .trim()
    .regex(/^[0-9a-f]{64}$/i, "must be the 64 hex digits on the app's General Information page")
    .optional(),
  DISCORD_APPLICATION_ID: Snowflake.optional(),
  DISCORD_BOT_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, "must be the token alone, with no spaces")
    .optional(),
  DISCORD_API_URL: WebAddress.default("https://discord.com/api"),
  DISCORD_CAMPAIGNS_PER_SERVER: count(3, undefined, 0),
  DISCORD_MAX_CAMPAIGNS: count(20, undefined, 0),
  TURNKEEPER_ALLOWED_HOSTS: Hosts.default([]),
  TURNKEEPER_TEAMS_CONFIG: z.string().optional(),
  TURNKEEPER_EVIDENCE: z.string().optional(),
  TURNKEEPER_DURABLE_RUNS: z.stringbool("must be true or false").default(false),
  TURNKEEPER_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default(process.stderr.isTTY ? "warn" : "info"),
  TURNKEEPER_PROXIES: count(0, 10, 0),
  TURNKEEPER_DRAIN_SECONDS: count(20, 3600, 0),
  TURNKEEPER_RETENTION_DAYS: count(30, 36_500),
  TURNKEEPER_AUDIT_DAYS: count(365, 36_500),
  TURNKEEPER_MAX_REQUESTS: count(600),
  TURNKEEPER_MAX_FAILED_SIGN_INS: count(60),
  TURNKEEPER_MAX_DECLARATION_BYTES: count(64 * KiB, 16 * KiB * KiB),
  TURNKEEPER_MAX_DELTA_BYTES: count(KiB * KiB, 16 * KiB * KiB),
  TURNKEEPER_MAX_DELTA_DEPTH: count(64, 512),
  TURNKEEPER_MAX_BOOK_BYTES: count(16 * KiB * KiB),
  TURNKEEPER_MAX_PACKAGE_BYTES: count(2 * KiB * KiB * KiB),
  TURNKEEPER_PROMPT_CHARS: count(28_000, 64_000, 4000),
  TURNKEEPER_MAX_WAITING_TURNS: count(1000),
});

const ExistingFile = z.string().refine(existsSync, { error: ({ input }) => `there is no file at ${input}` });

/** Only a role that is starting reads these files. An export or a backup must work without them. */
const AtStart = Environment.extend({
  TURNKEEPER_TEAMS_CONFIG: ExistingFile.optional(),
  TURNKEEPER_EVIDENCE: ExistingFile.optional(),
});

export type Settings = ReturnType<typeof readSettings>;

export function readSettings(environment: NodeJS.ProcessEnv, { atStart = false } = {}) {
  // Compose passes a variable that is not set as an empty one.
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ""));
  const { data, error } = (atStart ? AtStart : Environment).safeParse(given);
  if (error) throw new Error(describeIssues(error, "", Infinity));
  return {
    databaseUrl: data.DATABASE_URL,
    redisUrl: data.REDIS_URL,
    operatorToken: data.TURNKEEPER_OPERATOR_TOKEN,
    secretKey: data.TURNKEEPER_SECRET_KEY,
    publicUrl: data.TURNKEEPER_PUBLIC_URL,
    discord: {
      publicKey: data.DISCORD_PUBLIC_KEY,
      applicationId: data.DISCORD_APPLICATION_ID,
      botToken: data.DISCORD_BOT_TOKEN,
      apiUrl: data.DISCORD_API_URL,
      campaignsPerServer: data.DISCORD_CAMPAIGNS_PER_SERVER,
      maxCampaigns: data.DISCORD_MAX_CAMPAIGNS,
    },
    allowedHosts: data.TURNKEEPER_ALLOWED_HOSTS,
    teamsConfig: data.TURNKEEPER_TEAMS_CONFIG,
    evidence: data.TURNKEEPER_EVIDENCE,
    durableRuns: data.TURNKEEPER_DURABLE_RUNS,
    logLevel: data.TURNKEEPER_LOG_LEVEL,
    proxies: data.TURNKEEPER_PROXIES,
    drainMs: data.TURNKEEPER_DRAIN_SECONDS * 1000,
    retention: { days: data.TURNKEEPER_RETENTION_DAYS, auditDays: data.TURNKEEPER_AUDIT_DAYS },
    limits: {
      requests: data.TURNKEEPER_MAX_REQUESTS,
      failedSignIns: data.TURNKEEPER_MAX_FAILED_SIGN_INS,
      declarationBytes: data.TURNKEEPER_MAX_DECLARATION_BYTES,
      deltaBytes: data.TURNKEEPER_MAX_DELTA_BYTES,
      deltaDepth: data.TURNKEEPER_MAX_DELTA_DEPTH,
      bookBytes: data.TURNKEEPER_MAX_BOOK_BYTES,
      packageBytes: data.TURNKEEPER_MAX_PACKAGE_BYTES,
      promptChars: data.TURNKEEPER_PROMPT_CHARS,
      waitingTurns: data.TURNKEEPER_MAX_WAITING_TURNS,
    },
  };
}

export type Limits = Settings["limits"];
