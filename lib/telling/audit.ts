/** The audit log in plain sentences. When it happened, and in which campaign, is for the caller to show. */
import { AUDIT_ACTIONS, type AuditAction, type AuditDetail, type AuditEntry } from "../client/audit-endpoints.ts";
import { figureText, MEASURE_LABELS, MEASURES } from "./quotas.ts";
import { counted, printable } from "./text.ts";

const HOLDERS: Record<string, string> = {
  operator: "the operator",
  owner: "an owner",
  gm: "a GM",
  player: "a player",
  spectator: "a spectator",
};

/** By the last fixed part of the route. */
const READINGS: Record<string, string> = {
  queue: "the queue",
  transactions: "the log",
  turns: "a turn",
  opening: "a turn's sealed part",
  preview: "a ruling's preview",
  context: "the referee's briefing",
  books: "the books",
  primer: "the primer",
  manifest: "the manifest",
  runs: "a Team Run",
  overview: "why a turn failed",
  "stuck-turns": "why a turn is stuck",
};

const holder = (role: AuditDetail[string] | undefined): string => HOLDERS[`${role}`] ?? "someone";
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const copy = ({ audience }: AuditDetail): string => (audience === "gm" ? "with its secrets" : "for players");

function reading({ route }: AuditDetail): string {
  const part = `${route}`.split("/").findLast((one) => !one.startsWith("{")) ?? "";
  if (part === "secrets") return "read the secrets";
  return `read ${READINGS[part] ?? `the answer to ${route}`}, which can hold secrets`;
}

function groupChanges(detail: AuditDetail): string {
  const quotas = MEASURES.filter((measure) => measure in detail).map((measure) => {
    const quota = detail[measure];
    return `${MEASURE_LABELS[measure].toLowerCase()}: ${typeof quota === "number" ? figureText(measure, quota) : "no limit"}`;
  });
  return [detail.renamed && "renamed the group", quotas.length > 0 && `set the group's quotas (${quotas.join("; ")})`]
    .filter(Boolean)
    .join(" and ");
}

const DEEDS: Record<AuditAction, string | ((detail: AuditDetail) => string)> = {
  secrets_read: reading,
  exported: (detail) => `exported the campaign ${copy(detail)}`,
  export_downloaded: (detail) => `downloaded an export ${copy(detail)}`,
  forked: "forked the campaign",
  token_issued: ({ role }) => `issued ${holder(role)}'s token`,
  token_revoked: ({ role }) => `revoked ${holder(role)}'s token`,
  invite_made: ({ role, uses }) => `made an invite for ${holder(role)}, good for ${counted(Number(uses), "use")}`,
  invite_revoked: "revoked an invite",
  invite_accepted: "accepted an invite",
  sign_in_link_made: "made a sign-in link",
  joined: ({ via }) => `joined through ${via === "discord" ? "Discord" : "a bot"}`,
  seat_bound: "changed which character a seat plays",
  bot_added: "let a bot in",
  bot_revoked: "shut a bot out",
  webhook_added: "added a webhook",
  webhook_changed: "changed a webhook",
  webhook_removed: "removed a webhook",
  channel_linked: "linked a Discord channel",
  channel_unlinked: "unlinked the Discord channel",
  campaign_created: "started the campaign",
  import_started: "began an import",
  campaign_archived: "archived the campaign",
  campaign_unarchived: "brought the campaign back into play",
  campaign_deleted: "deleted the campaign for good",
  campaign_moved_in: "moved the campaign in",
  campaign_moved_out: "moved the campaign out",
  group_created: "made the group",
  group_changed: groupChanges,
  group_deleted: "deleted the group",
  provider_set: ({ origin }) => `set the group's own provider, at ${origin}`,
  provider_removed: "removed the group's own provider",
};

/** An action's name, as a heading or a choice. */
export const auditLabel = (action: string): string => capitalised(action.replaceAll("_", " "));

export function auditSentence({ action, role, name, detail }: AuditEntry): string {
  // People choose their own names, so the role always follows one.
  const who = name ? `${name}, ${holder(role)},` : capitalised(holder(role));
  const known = AUDIT_ACTIONS.find((one) => one === action);
  const deed = known ? DEEDS[known] : `did something that this version does not know: ${action}`;
  return printable(`${who} ${typeof deed === "string" ? deed : deed(detail)}.`).replace(/\s+/g, " ");
}
