/** Changes to the contract's own rows: the ledger, timeline, recap and projects. */
import type { Amendment, Part, ProjectUpdate } from "./delta.ts";
import type { Draft } from "./draft.ts";
import { asDouble, type Json, type JsonNumber, toNumber } from "./json.ts";
import { quote, Refusal } from "./refusal.ts";
import type { Body, StoryKind } from "./rows.ts";

export const idTaken = (kind: StoryKind, id: string): Refusal =>
  new Refusal("invalid_request", `The ${kind} already has a row with the id ${quote(id)}. Give this one another id.`);

// Adding zero turns -0.0 into 0.0, as SQLite does.
const ledgerAmount = (amount: JsonNumber, sign = 1): JsonNumber => asDouble(sign * toNumber(amount) + 0);

export function appendStory(draft: Draft, part: Part, turnId: string, now: Json): void {
  const newId = (kind: StoryKind, given: string | undefined, index: number | string): string => {
    const id = given ?? `${kind === "timeline" ? "event" : kind}:${turnId}:${draft.sealing ? "sealed:" : ""}${index}`;
    if (draft.get(kind, id)) throw idTaken(kind, id);
    return id;
  };
  const common = (item: { campaign_time?: Json; provenance?: string }) => ({
    campaign_time: item.campaign_time ?? now,
    provenance: item.provenance ?? (draft.sealing ? "SEALED" : "EXACT"),
  });
  part.ledger_append?.forEach((item, index) => {
    const body = {
      account: item.account,
      amount: ledgerAmount(item.amount),
      unit: item.unit,
      memo: item.memo,
      ...common(item),
    };
    draft.put({ kind: "ledger", id: newId("ledger", item.entry_id, index), body });
  });
  part.ledger_transfers?.forEach(({ amount, unit, memo, ...ends }, index) => {
    for (const end of ["from", "to"] as const) {
      const body = {
        account: ends[end],
        amount: ledgerAmount(amount, end === "from" ? -1 : 1),
        unit,
        memo,
        ...common({}),
      };
      draft.put({ kind: "ledger", id: newId("ledger", undefined, `${end}:${index}`), body });
    }
  });
  part.timeline_append?.forEach((item, index) => {
    draft.put({
      kind: "timeline",
      id: newId("timeline", item.event_id, index),
      body: { summary: item.summary, ...common(item) },
    });
  });
  part.recap_append?.forEach((item, index) => {
    draft.put({ kind: "recap", id: newId("recap", item.recap_id, index), body: { text: item.text, ...common(item) } });
  });
}

export function amend(draft: Draft, { kind, id, text, amount, remove }: Amendment): void {
  const row = draft.get(kind, id);
  if (!row) throw new Refusal("invalid_request", `correction.amend: the ${kind} has no row ${quote(id)}.`);
  if (amount !== undefined && kind !== "ledger")
    throw new Refusal("invalid_request", "correction.amend: only a ledger row has an amount.");
  if (remove) draft.remove(kind, id);
  else if (row.kind === "recap") draft.put({ kind: row.kind, id, body: { ...row.body, text: text ?? row.body.text } });
  else if (row.kind === "timeline")
    draft.put({ kind: row.kind, id, body: { ...row.body, summary: text ?? row.body.summary } });
  else
    draft.put({
      kind: row.kind,
      id,
      body: { ...row.body, memo: text ?? row.body.memo, amount: ledgerAmount(amount ?? row.body.amount) },
    });
}

export function updateProject(draft: Draft, update: ProjectUpdate, now: Json): void {
  const { progress_id: id, created_at_campaign_time, legacy_progress, source_authority, ...rest } = update;
  const { visibility, chosen, involuntary, ...given } = rest;
  const before = draft.get("project", id)?.body ?? newProject(update, created_at_campaign_time ?? now, draft.sealing);
  const body = {
    ...before,
    ...given,
    source_authority: source_authority ?? before.source_authority,
    legacy_progress: legacy_progress ?? before.legacy_progress,
  };
  draft.put({ kind: "project", id, body });
}

function newProject(update: ProjectUpdate, createdAt: Json, sealed: boolean): Body<"project"> {
  const { progress_id, model_type, title, owner_id } = update;
  if (model_type === undefined || title === undefined || owner_id === undefined) {
    throw new Refusal(
      "invalid_request",
      `project_updates: ${quote(progress_id)} is a new project, so it needs model_type, title and owner_id.`,
    );
  }
  return {
    model_type,
    title,
    owner_id,
    status: "ACTIVE",
    state: {},
    prerequisites: [],
    blockers: [],
    dependencies: [],
    source_authority: sealed ? "SEALED" : "GENERATED_CANON",
    created_at_campaign_time: createdAt,
    legacy_progress: null,
  };
}
