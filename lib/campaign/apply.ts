import type { Delta, ProjectUpdate } from "./delta.ts";
import { Draft } from "./draft.ts";
import { asDouble, type Json, sameJson, toNumber } from "./json.ts";
import { quote, Refusal } from "./refusal.ts";
import { type Body, STATUS_ID, type StoryKind } from "./rows.ts";
import type { State } from "./state.ts";

/** What `apply` needs of a turn. All of it is in the log. */
export interface Step {
  turnId: string;
  delta: Delta;
  phaseAfter: string;
  timeAfter: Json;
}

export const EMPTY_STATUS: Body<"status"> = {
  phase: "Narrative",
  campaign_time: { axis: "campaign", elapsed_minutes: 0 },
  location: null,
  condition: {},
  resources: {},
  notes: [],
  provenance: "EXACT",
};

/** Works out a turn's changes. A live commit and a replay both come through here. */
export function apply(state: State, step: Step): Draft {
  const draft = new Draft(state);
  const status = state.get("status", STATUS_ID)?.body;
  // A new row is dated before its turn. Nothing comes before Genesis, so its rows take its own time.
  const now = status ? status.campaign_time : step.timeAfter;
  const { status_patch: patch, project_updates: projects = [] } = step.delta;
  if (patch || step.phaseAfter !== status?.phase || !sameJson(step.timeAfter, status.campaign_time)) {
    const body = { ...(status ?? EMPTY_STATUS), ...patch, phase: step.phaseAfter, campaign_time: step.timeAfter };
    draft.put({ kind: "status", id: STATUS_ID, sealed: false, body });
  }
  appendStory(draft, step, now);
  for (const update of projects) updateProject(draft, update, now);
  return draft;
}

export const idTaken = (kind: StoryKind, id: string): Refusal =>
  new Refusal("invalid_request", `The ${kind} already has a row with the id ${quote(id)}. Give this one another id.`);

function appendStory(draft: Draft, { turnId, delta }: Step, now: Json): void {
  const newId = (kind: StoryKind, given: string | undefined, index: number): string => {
    const id = given ?? `${kind === "timeline" ? "event" : kind}:${turnId}:${index}`;
    if (draft.get(kind, id)) throw idTaken(kind, id);
    return id;
  };
  const common = (item: { campaign_time?: Json; provenance?: string }) => ({
    campaign_time: item.campaign_time ?? now,
    provenance: item.provenance ?? "EXACT",
  });
  delta.ledger_append?.forEach((item, index) => {
    // Adding zero turns -0.0 into 0.0, as SQLite does.
    const amount = asDouble(toNumber(item.amount) + 0);
    const body = { account: item.account, amount, unit: item.unit, memo: item.memo, ...common(item) };
    draft.put({ kind: "ledger", id: newId("ledger", item.entry_id, index), sealed: false, body });
  });
  delta.timeline_append?.forEach((item, index) => {
    const body = { summary: item.summary, ...common(item) };
    draft.put({ kind: "timeline", id: newId("timeline", item.event_id, index), sealed: false, body });
  });
  delta.recap_append?.forEach((item, index) => {
    const body = { text: item.text, ...common(item) };
    draft.put({ kind: "recap", id: newId("recap", item.recap_id, index), sealed: false, body });
  });
}

function updateProject(draft: Draft, update: ProjectUpdate, now: Json): void {
  const { progress_id: id, visibility, created_at_campaign_time, legacy_progress, source_authority, ...given } = update;
  const existing = draft.get("project", id);
  if (existing?.sealed) {
    throw new Refusal("sealed_leak", "project_updates: a sealed project cannot be changed in the open log.");
  }
  const before = existing?.body ?? newProject(update, created_at_campaign_time ?? now);
  const body = {
    ...before,
    ...given,
    source_authority: source_authority ?? before.source_authority,
    legacy_progress: legacy_progress ?? before.legacy_progress,
  };
  draft.put({ kind: "project", id, sealed: false, body });
}

function newProject({ progress_id, model_type, title, owner_id }: ProjectUpdate, createdAt: Json): Body<"project"> {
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
    source_authority: "GENERATED_CANON",
    created_at_campaign_time: createdAt,
    legacy_progress: null,
  };
}
