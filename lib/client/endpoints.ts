import * as z from "zod";
import { OpeningShape } from "../campaign/receipt.ts";
import { SeatShape } from "../campaign/record.ts";
import { AnyJson } from "../campaign/shapes.ts";
import { TurnRequest } from "../campaign/turn.ts";
import { auditEndpoints } from "./audit-endpoints.ts";
import { docsEndpoints } from "./docs-endpoints.ts";
import { doctorEndpoints } from "./doctor-endpoints.ts";
import { groupEndpoints } from "./group-endpoints.ts";
import { guestEndpoints } from "./guest-endpoints.ts";
import { mcpEndpoints } from "./mcp-endpoints.ts";
import { memoryEndpoints } from "./memory-endpoints.ts";
import { operatorEndpoints } from "./operator-endpoints.ts";
import { runEndpoints } from "./run-endpoints.ts";
import { CAMPAIGN, GM, OWNER, PLAYERS, ROLES } from "./scope.ts";
import * as shapes from "./shapes.ts";
import { tableEndpoints } from "./table-endpoints.ts";
import { webEndpoints } from "./web-endpoints.ts";
import { webhookEndpoints } from "./webhook-endpoints.ts";

export interface Endpoint {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** `{id}` is always the campaign and `{group_id}` the group, and a token for another gets a 404. */
  path: string;
  summary: string;
  /** There is no default, so no route is open by accident. */
  access: "anyone" | readonly shapes.Role[];
  query?: z.ZodObject;
  /** A shape for JSON, or the media type of raw bytes. */
  body?: z.ZodType | string;
  answer: z.ZodType | string;
  status?: 201 | 405;
  /** Waits up to `Prefer: wait=N` seconds, then answers 202 with a Location to poll. */
  job?: true;
  /** It can show a GM what is sealed, so the audit log notes who called it. */
  secrets?: true;
  /** It changes the game, so an archived campaign refuses it. A turn is refused later, once it is known to be no resend. */
  plays?: true;
}

const BYTES = "application/octet-stream";
const ZIP = "application/zip";

/** Every route of the API. */
export const endpoints = {
  health: { method: "GET", path: "/healthz", summary: "The process is up", access: "anyone", answer: shapes.Health },
  ready: { method: "GET", path: "/readyz", summary: "Turns can be played", access: "anyone", answer: shapes.Health },
  openapi: { method: "GET", path: "/openapi.json", summary: "This description", access: "anyone", answer: AnyJson },
  ...docsEndpoints,
  ...mcpEndpoints,
  me: { method: "GET", path: "/v1/me", summary: "Say who this token is", access: ROLES, answer: shapes.Me },
  createCampaign: {
    method: "POST",
    path: "/v1/campaigns",
    summary: "Start a campaign",
    access: OWNER,
    body: shapes.NewCampaign,
    answer: shapes.Campaign,
    status: 201,
  },
  listCampaigns: {
    method: "GET",
    path: "/v1/campaigns",
    summary: "List the campaigns that this token can reach",
    access: ROLES,
    query: shapes.CampaignsQuery,
    answer: shapes.Campaigns,
  },
  importCampaign: {
    method: "POST",
    path: "/v1/campaigns/import",
    summary: "Import a package as a new campaign",
    access: OWNER,
    query: shapes.ImportQuery,
    body: ZIP,
    answer: shapes.Imported,
    status: 201,
    job: true,
  },
  getCampaign: { method: "GET", path: CAMPAIGN, summary: "Read a campaign", access: ROLES, answer: shapes.Campaign },
  deleteCampaign: {
    method: "DELETE",
    path: CAMPAIGN,
    summary: "Delete a campaign for good, with its log, tokens, files and exports",
    access: OWNER,
    answer: z.object({ id: z.string(), deleted: z.literal(true) }),
  },
  getManifest: {
    method: "GET",
    path: `${CAMPAIGN}/manifest`,
    summary: "Read the current CAMPAIGN_MANIFEST.json",
    access: ROLES,
    secrets: true,
    answer: AnyJson,
  },
  createToken: {
    method: "POST",
    path: `${CAMPAIGN}/tokens`,
    summary: "Issue a token; a player's comes with a seat",
    access: GM,
    body: shapes.NewToken,
    answer: shapes.IssuedToken,
    status: 201,
  },
  listTokens: { method: "GET", path: `${CAMPAIGN}/tokens`, summary: "List tokens", access: GM, answer: shapes.Tokens },
  revokeToken: {
    method: "DELETE",
    path: `${CAMPAIGN}/tokens/{token_id}`,
    summary: "Revoke a token",
    access: GM,
    answer: shapes.Token,
  },
  playTurn: {
    method: "POST",
    path: `${CAMPAIGN}/turns`,
    summary: "Play a turn",
    access: PLAYERS,
    body: TurnRequest,
    answer: shapes.TurnResult,
    job: true,
  },
  getTurn: {
    method: "GET",
    path: `${CAMPAIGN}/turns/{turn_id}`,
    summary: "See how a turn stands",
    access: ROLES,
    secrets: true,
    answer: shapes.TurnState,
  },
  withdrawTurn: {
    method: "DELETE",
    path: `${CAMPAIGN}/turns/{turn_id}`,
    summary: "Withdraw a turn that has not committed",
    access: PLAYERS,
    answer: shapes.TurnState,
  },
  runCommand: {
    method: "GET",
    path: `${CAMPAIGN}/commands/{name}`,
    summary: "Read status, ledger, projects, timeline, recap, sheet or inventory, as the table sees it",
    access: ROLES,
    query: shapes.CommandQuery,
    answer: shapes.CommandResult,
  },
  listTransactions: {
    method: "GET",
    path: `${CAMPAIGN}/transactions`,
    summary: "Read the log, oldest first",
    access: ROLES,
    secrets: true,
    query: shapes.TransactionsQuery,
    answer: shapes.Transactions,
  },
  streamEvents: {
    method: "GET",
    path: `${CAMPAIGN}/events`,
    summary: "Follow the campaign live",
    access: ROLES,
    query: shapes.EventsQuery,
    answer: "text/event-stream",
  },
  saveCheckpoint: {
    method: "POST",
    path: `${CAMPAIGN}/checkpoints`,
    summary: "Mark the head as a checkpoint",
    access: PLAYERS,
    plays: true,
    answer: shapes.SavedCheckpoint,
    status: 201,
  },
  listCheckpoints: {
    method: "GET",
    path: `${CAMPAIGN}/checkpoints`,
    summary: "List checkpoints, oldest first",
    access: ROLES,
    answer: shapes.Checkpoints,
  },
  exportCampaign: {
    method: "POST",
    path: `${CAMPAIGN}/exports`,
    summary: "Export a package, for the GM or for players",
    access: ROLES,
    body: shapes.NewExport,
    answer: shapes.Exported,
    job: true,
  },
  downloadExport: {
    method: "GET",
    path: `${CAMPAIGN}/exports/{export_id}`,
    summary: "Download a finished export",
    access: ROLES,
    answer: ZIP,
  },
  verifyCampaign: {
    method: "POST",
    path: `${CAMPAIGN}/verify`,
    summary: "Check the chain, and replay the log against the rows",
    access: ROLES,
    body: shapes.NewVerification,
    answer: shapes.Verdict,
    job: true,
  },
  forkCampaign: {
    method: "POST",
    path: `${CAMPAIGN}/forks`,
    summary: "Start a new campaign from a checkpoint or a turn",
    access: GM,
    body: shapes.NewFork,
    answer: shapes.Forked,
    status: 201,
    job: true,
  },
  listSeats: {
    method: "GET",
    path: `${CAMPAIGN}/seats`,
    summary: "List the seats and their characters",
    access: ROLES,
    answer: shapes.Seats,
  },
  bindSeat: {
    method: "PUT",
    path: `${CAMPAIGN}/seats/{seat}`,
    summary: "Bind a seat to a character, or free it",
    access: GM,
    plays: true,
    body: shapes.SeatBinding,
    answer: SeatShape,
  },
  roll: {
    method: "POST",
    path: `${CAMPAIGN}/rolls`,
    summary: "Roll dice, or record a physical roll, as a transaction",
    access: PLAYERS,
    body: shapes.NewRoll,
    answer: shapes.TurnResult,
    job: true,
  },
  rotateSeed: {
    method: "POST",
    path: `${CAMPAIGN}/seeds`,
    summary: "Publish the dice seed, so that its rolls can be checked, and commit to a new one",
    access: PLAYERS,
    body: shapes.Errand,
    answer: shapes.TurnResult,
    job: true,
  },
  getWorld: {
    method: "GET",
    path: `${CAMPAIGN}/world`,
    summary: "List the records and facts that the table knows",
    access: ROLES,
    answer: shapes.World,
  },
  why: {
    method: "GET",
    path: `${CAMPAIGN}/why/{row_id}`,
    summary: "Find the turn that set a value, or any other row",
    access: ROLES,
    secrets: true,
    query: shapes.WhyQuery,
    answer: shapes.Why,
  },
  listSecrets: {
    method: "GET",
    path: `${CAMPAIGN}/secrets`,
    summary: "List the secrets that the caller may know",
    access: ROLES,
    secrets: true,
    answer: shapes.Secrets,
  },
  getOpening: {
    method: "GET",
    path: `${CAMPAIGN}/turns/{turn_id}/opening`,
    summary: "Read a turn's sealed part",
    access: GM,
    secrets: true,
    answer: OpeningShape,
  },
  listBooks: {
    method: "GET",
    path: `${CAMPAIGN}/books`,
    summary: "List the books that the caller may read",
    access: ROLES,
    secrets: true,
    answer: shapes.Books,
  },
  getBook: {
    method: "GET",
    path: `${CAMPAIGN}/books/{book}`,
    summary: "Download a book",
    access: ROLES,
    secrets: true,
    answer: BYTES,
  },
  putBook: {
    method: "PUT",
    path: `${CAMPAIGN}/books/{book}`,
    summary: "Add or replace a book. A new one is the GM's until it is revealed",
    access: GM,
    plays: true,
    query: shapes.FileQuery,
    body: BYTES,
    answer: shapes.TurnResult,
    job: true,
  },
  removeBook: {
    method: "DELETE",
    path: `${CAMPAIGN}/books/{book}`,
    summary: "Remove a book",
    access: GM,
    query: shapes.ErrandQuery,
    answer: shapes.TurnResult,
    job: true,
  },
  getPrimer: {
    method: "GET",
    path: `${CAMPAIGN}/primer`,
    summary: "Download the runtime primer",
    access: GM,
    secrets: true,
    answer: BYTES,
  },
  putPrimer: {
    method: "PUT",
    path: `${CAMPAIGN}/primer`,
    summary: "Replace the runtime primer",
    access: GM,
    plays: true,
    query: shapes.FileQuery,
    body: BYTES,
    answer: shapes.TurnResult,
    job: true,
  },
  ...groupEndpoints,
  ...auditEndpoints,
  ...operatorEndpoints,
  ...doctorEndpoints,
  ...memoryEndpoints,
  ...runEndpoints,
  ...tableEndpoints,
  ...guestEndpoints,
  ...webEndpoints,
  ...webhookEndpoints,
  getJob: {
    method: "GET",
    path: "/v1/jobs/{job_id}",
    summary: "Poll an import, export, fork or verification: 202 until it ends, then its result or its problem",
    access: ROLES,
    answer: z.union([shapes.Imported, shapes.Exported, shapes.Verdict, shapes.Forked]),
    job: true,
  },
} as const satisfies Record<string, Endpoint>;

export type Endpoints = typeof endpoints;

export type PathParams<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | PathParams<Rest>
  : never;

export function pathTo<E extends Endpoint>(endpoint: E, params: Record<PathParams<E["path"]>, string>): string {
  const values: Record<string, string> = params;
  return endpoint.path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name] ?? ""));
}
