/** Who read secrets, took a copy, or changed who may come in. */
import * as z from "zod";
import type { Endpoint } from "./endpoints.ts";
import { GM, ROLES } from "./scope.ts";
import { Limit } from "./shapes.ts";

export const AUDIT_ACTIONS = [
  "secrets_read",
  "exported",
  "export_downloaded",
  "forked",
  "token_issued",
  "token_revoked",
  "invite_made",
  "invite_revoked",
  "invite_accepted",
  "sign_in_link_made",
  "joined",
  "seat_bound",
  "bot_added",
  "bot_revoked",
  "webhook_added",
  "webhook_changed",
  "webhook_removed",
  "channel_linked",
  "channel_unlinked",
  "campaign_created",
  "import_started",
  "campaign_archived",
  "campaign_unarchived",
  "campaign_deleted",
  "campaign_moved_in",
  "campaign_moved_out",
  "group_created",
  "group_changed",
  "group_deleted",
  "provider_set",
  "provider_removed",
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export const AuditDetail = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));
export type AuditDetail = z.infer<typeof AuditDetail>;

const AuditEntry = z.object({
  at: z.string(),
  action: z.string().describe(`One of ${AUDIT_ACTIONS.join(", ")}. Later versions may add more.`),
  role: z.enum(ROLES),
  token_id: z.string().nullable().describe("Null for the operator, and for someone in Discord who has no seat."),
  name: z.string().nullable().describe("That token's, for as long as its campaign or group exists."),
  campaign: z.string().nullable(),
  detail: AuditDetail,
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const auditEndpoints = {
  listAudit: {
    method: "GET",
    path: "/v1/audit",
    summary: "Read the audit log, newest first: a GM their campaign's, and an owner their group's",
    access: GM,
    query: z.object({
      limit: Limit,
      before: z.uuid().optional().describe("The `next` of the page before."),
      campaign: z.uuid().optional(),
      group: z.uuid().optional(),
      action: z.enum(AUDIT_ACTIONS).optional(),
    }),
    answer: z.object({ entries: z.array(AuditEntry), next: z.string().nullable() }),
  },
} as const satisfies Record<string, Endpoint>;
