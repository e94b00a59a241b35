/** What the team adjudicator needs from the server around it, and how it asks a team for one thing. */
import * as z from "zod";
import type { Table } from "../campaign/decide.ts";
import { RollShape } from "../campaign/receipt.ts";
import type { Settings } from "../campaign/settings.ts";
import type { Turn } from "../campaign/turn.ts";
import type { Audience } from "../campaign/view.ts";
import type { ChildFault } from "../teams/ports.ts";
import type { ChildRecord, Outcome } from "../teams/run/outcome.ts";
import type { Material, Prompt } from "./context.ts";
import { Settled } from "./effects.ts";
import { Ruling } from "./ruling.ts";

/** A ruling and its rolls, stored before anything is shown. A retry reuses it; otherwise the next transaction lists the rolls. */
export const Cast = z.object({
  /** A digest of the declarations that it rules on. */
  subject: z.string(),
  ruling: Ruling,
  rolled: z.array(z.object({ turn_id: z.string(), rolls: z.array(RollShape) })),
});
export type Cast = z.infer<typeof Cast>;

/** A team's work on a held turn, for the GM to approve, edit or reject. */
export const Draft = Settled.extend({ narration: z.string().optional(), rolls: z.array(RollShape) });
export type Draft = z.infer<typeof Draft>;

/** The team's sitting on one turn or one round. */
export interface Sitting {
  table: Table;
  turns: Turn[];
  settings: Settings;
  promptBudget: number;
  /** What this sitting rolled before it was cut off, if it did. */
  cast: Omit<Cast, "subject"> | undefined;
  recall(audience: Audience): Promise<Pick<Material, "primer" | "story" | "latest" | "passages">>;
  /** One recorded Team Run. It rejects if the sitting is stopped. */
  run(
    strategy: string,
    prompt: Prompt,
    onText?: (text: string) => void,
  ): Promise<{ outcome: Outcome; children: ChildRecord[] }>;
  keep(cast: Omit<Cast, "subject">): Promise<void>;
  /** Shows the table a provisional sentence, or with no text takes back those shown. Absent if nothing may be shown yet. */
  show: ((text?: string) => void) | undefined;
  wait(ms: number): Promise<void>;
}

/** The team could not rule. The message is for the GM alone. */
export class NoRuling extends Error {
  constructor(
    message: string,
    readonly drafts?: Draft[],
  ) {
    super(message);
  }
}

/** The first try, and two repairs. */
export const TRIES = 3;

const WAITS_MS = [500, 2000, 8000];
const LONGEST_WAIT_MS = 30_000;
const PASSING: ChildFault[] = ["outage", "rate_limit"];
const MENDABLE: ChildFault[] = ["malformed", "truncated", "empty", "refused"];

export const withNotes = (prompt: Prompt, notes: string[]): Prompt =>
  notes.length === 0
    ? prompt
    : {
        ...prompt,
        text: `${prompt.text}## Your last answer was refused. Mend this\n${notes
          .map((note) => `- ${note.slice(0, 600).toWellFormed()}`)
          .slice(0, 6)
          .join("\n")}\n`,
      };

/** Runs a Strategy, waiting out an outage. Gives its outcome, or a fault that the model may mend if it is told. */
export async function ask(
  sitting: Sitting,
  strategy: string,
  prompt: Prompt,
  listen?: () => (text: string) => void,
): Promise<Extract<Outcome, { final: unknown }> | { fault: string }> {
  for (let waited = 0; ; waited++) {
    const { outcome, children } = await sitting.run(strategy, prompt, listen?.());
    if (outcome.kind === "completed" || outcome.kind === "degraded") return outcome;
    if (outcome.kind === "cancelled") throw new NoRuling(outcome.reason);
    const { stage, message } = outcome.failure;
    const errors = children.flatMap((child) =>
      child.stage === stage && child.status === "failed" && child.error ? [child.error] : [],
    );
    if (errors.some(({ fault }) => MENDABLE.includes(fault))) return { fault: message };
    const passing = errors.filter(({ fault }) => PASSING.includes(fault));
    const usual = WAITS_MS[waited];
    const asked = Math.max(0, ...passing.map(({ retryAfterMs = 0 }) => retryAfterMs));
    if (passing.length === 0 || usual === undefined || asked > LONGEST_WAIT_MS) throw new NoRuling(message);
    await sitting.wait(Math.max(usual, asked));
  }
}
