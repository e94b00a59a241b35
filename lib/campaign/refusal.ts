/** Every reason to say no, with its HTTP status. Programs rely on these names. */
export const REFUSAL_STATUS = {
  unauthorized: 401,
  forbidden: 403,
  quota_exceeded: 403,
  not_found: 404,
  invite_invalid: 410,
  events_expired: 410,
  method_not_allowed: 405,
  turn_id_conflict: 409,
  stale_head: 409,
  turn_cancelled: 409,
  turn_rejected: 409,
  held: 409,
  archived: 409,
  group_not_empty: 409,
  stale_settings: 409,
  already_settled: 409,
  not_committed: 409,
  too_large: 413,
  invalid_request: 422,
  ruling_failed: 422,
  package_invalid: 422,
  player_sovereignty: 422,
  sealed_leak: 422,
  overdraft: 422,
  arithmetic: 422,
  chronology: 422,
  provenance: 422,
  npc_knowledge: 422,
  first_establishment: 422,
  // A Team Run request's refusals keep the Legion contract's spelling.
  REQUEST_INVALID: 422,
  PROFILE_REQUIRED: 422,
  PROFILE_UNAVAILABLE: 422,
  STRATEGIES_DISABLED: 422,
  STRATEGY_UNAVAILABLE: 422,
  STRATEGY_REQUEST_INVALID: 422,
  STRATEGY_LIMIT_WIDENING: 422,
  STRATEGY_LIMIT_UNSATISFIABLE: 422,
  PLAN_DELTA_REFUSED: 422,
  MAIL_REFUSED: 409,
  RUN_BUSY: 409,
  LEASE_LOST: 409,
  LEGION_DURABLE_FLUSH_UNAVAILABLE: 503,
  LEGION_SESSION_PROJECTION_UNAVAILABLE: 503,
  LEGION_DURABLE_COORDINATION_UNAVAILABLE: 503,
  queue_full: 429,
  token_cap: 429,
  rate_limited: 429,
  internal_error: 500,
  store_unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

/** A request that was understood and turned down. The message names the cause and the way out. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    detail: string,
  ) {
    super(detail);
  }
}

/** Someone's text inside a message: quoted, escaped, and cut short between characters. */
export function quote(text: string): string {
  const characters = [...text.slice(0, 400)];
  return JSON.stringify(characters.length > 120 ? `${characters.slice(0, 120).join("")}…` : text);
}
