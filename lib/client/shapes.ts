/** What the API takes and gives. The server, its OpenAPI document and the client all derive from these. */
import * as z from "zod";
import { AnyJson, Code, Name } from "../campaign/shapes.ts";
import { EntryShape } from "../campaign/transaction.ts";
import { TURN_STATUSES } from "../campaign/turn.ts";

export const ROLES = ["operator", "gm", "player", "spectator"] as const;
export type Role = (typeof ROLES)[number];

const Label = Name.max(200);
const stamp = { state_head: z.string(), transaction_hash: z.string() };
const Limit = z.coerce.number().int().min(1).max(1000).default(100);
const Cursor = z.string().regex(/^\d{1,15}$/, "must be a cursor from an earlier page");

/** An RFC 9457 problem document. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: Code,
  detail: z.string(),
});
export type Problem = z.infer<typeof Problem>;

export const NewCampaign = z.strictObject({
  title: Label,
  genesis: AnyJson.optional().describe("A delta, applied to an empty campaign."),
  adjudicator: z.enum(["team", "gm", "oracle"]).nullish(),
});

export const Campaign = z.object({
  id: z.string().describe("This server's id for the campaign."),
  campaign_id: z.string().describe("The id inside its package, which other copies share."),
  title: z.string(),
  adjudicator: z.string().nullable(),
  created_at: z.string(),
  ...stamp,
});
export type Campaign = z.infer<typeof Campaign>;

export const CampaignsQuery = z.object({ limit: Limit, after: z.uuid().optional() });
export const Campaigns = z.object({ campaigns: z.array(Campaign), next: z.string().nullable() });

export const ImportQuery = z.object({ title: Label.optional() });
export const Imported = Campaign.extend({ warnings: z.array(z.string()) });

export const NewToken = z.strictObject({
  role: z.enum(["gm", "player", "spectator"]),
  name: Label.nullish(),
  seat: Label.nullish().describe("For a player: a seat that exists already. Without it, a new seat is made."),
});

export const Token = z.object({
  token_id: z.string(),
  role: z.enum(ROLES),
  name: z.string().nullable(),
  seat: z.string().nullable(),
  created_at: z.string(),
  revoked_at: z.string().nullable(),
});
export type Token = z.infer<typeof Token>;

export const IssuedToken = Token.extend({ token: z.string().describe("Shown this once; only its hash is kept.") });
export const Tokens = z.object({ tokens: z.array(Token) });

export const TurnResult = z.object({
  status: z.enum(["COMMITTED", "IDEMPOTENT_REPLAY"]),
  turn_id: z.string(),
  transaction_id: z.string(),
  prior_state_head: z.string(),
  ...stamp,
  mutated: z.boolean(),
  validation: z.literal("PASS").optional(),
  narration: z.string().optional(),
  delta_ignored: z.literal(true).optional(),
});
export type TurnResult = z.infer<typeof TurnResult>;

export const TurnState = TurnResult.partial().extend({
  status: z.enum(TURN_STATUSES),
  turn_id: z.string(),
  problem: Problem.optional(),
});
export type TurnState = z.infer<typeof TurnState>;

export const CommandQuery = z.object({ limit: Limit, cursor: Cursor.optional() });
export const CommandResult = z.object({
  status: z.literal("PASS"),
  command: z.string(),
  ...stamp,
  content: AnyJson,
  cursor: z.string().nullable().optional().describe("For a list: send it as `cursor` to get the page before this one."),
});
export type CommandResult = z.infer<typeof CommandResult>;

export const LoggedTransaction = EntryShape.extend({
  seq: z.number(),
  transaction_id: z.string(),
  transaction_hash: z.string(),
  declaration_sha256: z.string(),
  committed_at: z.string(),
});
export type LoggedTransaction = z.infer<typeof LoggedTransaction>;

export const TransactionsQuery = z.object({ limit: Limit, after: Cursor.optional() });
export const Transactions = z.object({ transactions: z.array(LoggedTransaction), next: z.string().nullable() });

export const EventsQuery = z.object({ after: Cursor.optional().describe("As the Last-Event-ID header, which wins.") });

export const Checkpoint = z.object({ checkpoint_id: z.string(), ...stamp, created_at: z.string() });
export const SavedCheckpoint = Checkpoint.extend({ gameplay_head_advanced: z.literal(false) });
export const Checkpoints = z.object({ checkpoints: z.array(Checkpoint) });

export const NewExport = z.strictObject({ audience: z.enum(["gm"]).nullish() });
export const Exported = z.object({
  export_id: z.string(),
  audience: z.string(),
  ...stamp,
  artifact_sha256: z.string(),
  artifact_bytes: z.number(),
  download_url: z.string(),
});
export type Exported = z.infer<typeof Exported>;

export const Verdict = z.object({ status: z.enum(["PASS", "FAIL"]), errors: z.array(z.string()), ...stamp });
export type Verdict = z.infer<typeof Verdict>;

export const Health = z.object({ status: z.literal("ok") });
