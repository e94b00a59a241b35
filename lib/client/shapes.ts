/** What the API takes and gives. The server, its OpenAPI document and the client all derive from these. */

import * as z from "zod";
import { RollRequest } from "../campaign/delta.ts";
import { ProofShape } from "../campaign/proof.ts";
import { RollShape } from "../campaign/receipt.ts";
import { SeatShape } from "../campaign/record.ts";
import { KindShape, OpenedShape } from "../campaign/rows.ts";
import { ADJUDICATORS } from "../campaign/settings.ts";
import { AnyJson, Code, GivenDelta, Name } from "../campaign/shapes.ts";
import { EntryShape } from "../campaign/transaction.ts";
import { TURN_STATUSES, TurnId } from "../campaign/turn.ts";
import { AUDIENCES } from "../campaign/view.ts";
import { ROLES } from "./scope.ts";

export type Role = (typeof ROLES)[number];

export const Label = Name.max(200);
const stamp = { state_head: z.string(), transaction_hash: z.string() };
export const Limit = z.coerce.number().int().min(1).max(1000).default(100);
const Hash = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 lowercase hex digits");
const Figure = z.number().nullable();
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

const InGroup = z.uuid().optional().describe("The group that it belongs to. An owner's is their own.");

export const NewCampaign = z
  .strictObject({
    title: Label.optional().describe("Required, but for the starter adventure."),
    genesis: GivenDelta.optional().describe("A delta, applied to an empty campaign."),
    adjudicator: z.enum(ADJUDICATORS).nullish(),
    starter: z.boolean().optional().describe("Begin with the starter adventure, in place of a genesis."),
    group: InGroup,
  })
  .refine(({ title, starter }) => title ?? starter, { path: ["title"], error: "is required" })
  .refine(({ genesis, starter }) => !(genesis && starter), "give genesis or starter, not both");

export const Campaign = z.object({
  id: z.string().describe("This server's id for the campaign."),
  campaign_id: z.string().describe("The id inside its package, which other copies share."),
  title: z.string(),
  adjudicator: z.string().nullable(),
  group: z.string().nullable(),
  turns: z.number(),
  archived_at: z.string().nullable(),
  created_at: z.string(),
  updated_at: z.string(),
  ...stamp,
});
export type Campaign = z.infer<typeof Campaign>;

export const CampaignsQuery = z.object({ limit: Limit, after: z.uuid().optional(), group: z.uuid().optional() });
export const Campaigns = z.object({ campaigns: z.array(Campaign), next: z.string().nullable() });

export const ImportQuery = z.object({ title: Label.optional(), group: InGroup });
export const Imported = Campaign.extend({ warnings: z.array(z.string()) });

export const NewToken = z.strictObject({
  role: z.enum(["gm", "player", "spectator"]),
  name: Label.nullish(),
  seat: Label.nullish().describe("For a player: a seat that exists already. Without it, a new seat is made."),
  character: Label.nullish().describe("For a player: the character to bind the seat to."),
});

export const Token = z.object({
  token_id: z.string(),
  role: z.enum(ROLES),
  name: z.string().nullable(),
  seat: z.string().nullable(),
  via: z
    .string()
    .nullable()
    .describe("For one who came with no token of their own: `discord`, or an integration's id."),
  user: z.string().nullable().describe("Their id there."),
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
  rolls: z.array(RollShape).optional(),
  undone: z.array(z.string()).optional(),
  delta_ignored: z.literal(true).optional(),
});
export type TurnResult = z.infer<typeof TurnResult>;

export const TurnState = TurnResult.partial().extend({
  status: z.enum(TURN_STATUSES),
  turn_id: z.string(),
  problem: Problem.optional(),
  place: z.number().optional().describe("In line, from 1."),
  waiting_for: z.enum(["round", "resume"]).optional(),
  reason: z.string().optional().describe("Why it is held. A player gets one general reason."),
  tokens: z.number().optional().describe("For the GM: what its Team Runs used."),
});
export type TurnState = z.infer<typeof TurnState>;

export const CommandQuery = z.object({
  limit: Limit,
  cursor: Cursor.optional(),
  record: Name.optional().describe("For a sheet or an inventory: whose. The default is every player character's."),
});
export const CommandResult = z.object({
  status: z.literal("PASS"),
  command: z.string(),
  ...stamp,
  content: AnyJson,
  balances: z
    .array(z.object({ account: z.string(), unit: z.string(), balance: z.string().describe("An exact decimal.") }))
    .optional(),
  progress: z
    .array(z.object({ progress_id: z.string(), done: Figure, of: Figure, left: Figure, fraction: Figure }))
    .optional(),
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

export const WithheldTransaction = LoggedTransaction.pick({
  seq: true,
  transaction_id: true,
  transaction_hash: true,
  previous_transaction_hash: true,
  prior_state_head: true,
  resulting_state_head: true,
}).extend({ withheld: z.string() });
export type WithheldTransaction = z.infer<typeof WithheldTransaction>;

export const TransactionsQuery = z.object({
  limit: Limit,
  after: Cursor.optional(),
  before: z
    .union([Cursor, z.literal("end")])
    .optional()
    .describe("Page back from here instead. `next` is then the `before` of the page before."),
});
export const Transactions = z.object({
  transactions: z.array(z.union([LoggedTransaction, WithheldTransaction])),
  next: z.string().nullable(),
});

export const EventsQuery = z.object({
  after: Cursor.optional().describe("As the Last-Event-ID header, which wins."),
  hints: z
    .literal("true")
    .optional()
    .describe("Also send `stirred`, with no id, when the queue or the seats may have changed."),
});

export const Checkpoint = z.object({ checkpoint_id: z.string(), ...stamp, created_at: z.string() });
export const SavedCheckpoint = Checkpoint.extend({ gameplay_head_advanced: z.literal(false) });
export const Checkpoints = z.object({ checkpoints: z.array(Checkpoint) });

export const NewExport = z.strictObject({
  audience: z.enum(AUDIENCES).nullish().describe("The default is the most that the caller may see."),
});
export const Exported = z.object({
  export_id: z.string(),
  audience: z.string(),
  warnings: z.array(z.string()),
  ...stamp,
  artifact_sha256: z.string(),
  artifact_bytes: z.number(),
  download_url: z.string(),
});
export type Exported = z.infer<typeof Exported>;

export const NewVerification = z.strictObject({
  expect_hash: Hash.nullish().describe("A transaction hash that you already hold."),
});
export const Verdict = z.object({
  status: z.enum(["PASS", "FAIL"]),
  errors: z.array(z.string()),
  warnings: z.array(z.string()),
  proof: ProofShape.nullable(),
  ...stamp,
});
export type Verdict = z.infer<typeof Verdict>;

export const NewFork = z
  .strictObject({ checkpoint_id: Name.nullish(), turn_id: Name.nullish(), title: Label.nullish() })
  .refine((at) => !at.checkpoint_id !== !at.turn_id, "give either checkpoint_id or turn_id");
export const Forked = Campaign.extend({
  token: z.string().optional().describe("The new campaign's GM token. It is in the first answer only, even a 202."),
});

export const Seats = z.object({ seats: z.array(SeatShape) });
export const SeatBinding = z.strictObject({ character: Label.nullable() });

/** For what the server turns into a turn. With a turn_id of your own, sending it again is safe. */
export const Errand = z.strictObject({ turn_id: TurnId.optional() });
export const ErrandQuery = z.object(Errand.shape);
export const FileQuery = ErrandQuery.extend({
  replaces: Hash.optional().describe("Refuse it unless the file's SHA-256 is still this."),
});
export const NewRoll = Errand.extend(RollRequest.omit({ depends_on: true }).partial({ dice: true }).shape).refine(
  ({ dice, answers }) => dice ?? answers,
  "give dice, or answers with the id of a request",
);

export const ShownRow = z.object({ kind: z.string(), id: z.string(), body: AnyJson });
export const World = z.object({ records: z.array(ShownRow), facts: z.array(ShownRow) });

export const Secrets = z.object({
  sealed: z
    .array(ShownRow.extend({ commitment: z.string(), sealed_at: z.number(), terms: z.array(z.string()) }))
    .describe("For the GM: everything that is sealed."),
  whispers: z
    .array(z.object({ seat: z.string(), commitment: z.string(), opened: OpenedShape }))
    .describe("For a player, their own."),
  revealed: z.array(ShownRow),
});

export const WhyQuery = z.object({ kind: KindShape.optional() });
export const Why = ShownRow.extend({
  sealed: z.boolean(),
  transaction: LoggedTransaction.nullable().describe("The one that last set it, or null if it came with an import."),
});

export const Books = z.object({
  books: z.array(z.object({ name: z.string(), sha256: z.string(), public: z.boolean() })),
});

export const Me = z.object({
  role: z.enum(ROLES),
  campaign: z.string().nullable().describe("Null for the operator and for an owner, who reach many."),
  group: z.string().nullable().describe("An owner's."),
  seat: z.string().nullable(),
  character: z.string().nullable(),
});
export type Me = z.infer<typeof Me>;

export const Health = z.object({ status: z.literal("ok") });
