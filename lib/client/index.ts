/** `turnkeeper/client`. Nothing that this reaches may import from Node or from the server, since browsers run it too. */
export { canonical, type Json, type JsonObject, Numeral, parseJson, toNumber } from "../campaign/json.ts";
export type { Roll } from "../campaign/receipt.ts";
export type { RefusalCode } from "../campaign/refusal.ts";
export type { TurnRequest, TurnStatus } from "../campaign/turn.ts";
export type { AuditEntry } from "./audit-endpoints.ts";
export { Client, type Input } from "./client.ts";
export { type Endpoint, type Endpoints, endpoints } from "./endpoints.ts";
export { ApiError, type ReceivedProblem, UnexpectedAnswerError, UnreachableError } from "./errors.ts";
export type { EventOptions, TableEvent } from "./events.ts";
export type { Group, Quotas } from "./group-endpoints.ts";
export type { Run, RunSummary } from "./run-shapes.ts";
export type {
  Campaign,
  CommandResult,
  Exported,
  LoggedTransaction,
  Me,
  Problem,
  Role,
  Token,
  TurnResult,
  TurnState,
  Verdict,
} from "./shapes.ts";
export type { Resolution } from "./table-endpoints.ts";
export type { Connection } from "./transport.ts";
