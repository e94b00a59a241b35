/** What the server has added to a declaration on its way. The request itself is never changed. */
import * as z from "zod";
import { isObject, parseJson } from "../campaign/json.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { State } from "../campaign/state.ts";
import type { Turn } from "../campaign/turn.ts";
import { Resolution } from "../client/table-endpoints.ts";
import { deltaOf } from "./effects.ts";
import { TEAM } from "./referee.ts";
import type { Proposal } from "./rehearse.ts";
import { Draft } from "./sitting.ts";

export const Docket = z.object({
  /** The declarations that are ruled on together share this. */
  round: z.number().optional(),
  /** As JSON text, since a model's numbers are plain ones. */
  draft: z.string().optional(),
  draft_wanted: z.literal(true).optional(),
  resolution: Resolution.optional(),
});
export type Docket = z.infer<typeof Docket>;

export const parseDocket = (text: string | null): Docket => (text === null ? {} : Docket.parse(parseJson(text)));

export const draftIn = ({ draft }: Docket): Draft | undefined =>
  draft === undefined ? undefined : Draft.parse(JSON.parse(draft));

/** What the GM's word on a held turn comes to at this head. A draft's dice are in the log already, or go in with it. */
export function proposalFrom(
  state: State,
  turn: Turn,
  { delta, narration, ruled_by }: Resolution,
  draft: Draft | undefined,
): Proposal {
  const author = ruled_by ? { ruledBy: ruled_by, elsewhere: true } : undefined;
  if (isObject(delta)) return { delta, narration: narration ?? undefined, ...author };
  if (draft) return { delta: deltaOf(state, draft, turn.seat), narration: narration ?? draft.narration, ruledBy: TEAM };
  if (narration) return { delta: {}, narration, ...author };
  throw new Refusal(
    "invalid_request",
    "This turn has no draft to approve. Send a delta or a narration, or ask for a draft.",
  );
}
