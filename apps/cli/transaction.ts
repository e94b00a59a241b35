/** For every verb that commits a transaction. */
import { randomUUID } from "node:crypto";
import type { Json } from "../../lib/campaign/json.ts";
import type { Roll } from "../../lib/campaign/receipt.ts";
import { endpoints } from "../../lib/client/endpoints.ts";
import type { TurnResult } from "../../lib/client/shapes.ts";
import { verdictText } from "../../lib/telling/changes.ts";
import { table } from "../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "./connect.ts";
import type { Output, Report } from "./output.ts";

export interface ErrandOptions extends CampaignOptions {
  turnId?: string;
}

/** Plays a turn that the command line writes for its user. */
export async function playErrand(options: ErrandOptions, output: Output, declaration: string, delta: Json) {
  const body = { turn_id: options.turnId ?? randomUUID(), declaration, delta };
  const client = await connectToCampaign(options);
  return client.call(endpoints.playTurn, { id: options.campaign, body, ...output.watch("Playing") });
}

function rollLine(roll: Roll): string {
  const { dice, shown, total, difficulty, physical } = roll;
  const against = difficulty === undefined ? "" : ` against ${difficulty}: ${verdictText(roll)}`;
  return `Rolled ${dice}${physical ? " with real dice" : ""}: ${shown}, total ${total}${against}`;
}

/** `done` says what the transaction did. A replay leaves it out, since that did nothing. */
export function turnReport(result: TurnResult, done?: string): Report {
  const { turn_id, rolls = [], undone = [] } = result;
  return {
    json: result,
    lines: () => [
      ...(result.status === "COMMITTED"
        ? [...(done ? [done] : []), `Committed turn ${turn_id}.`]
        : [`Turn ${turn_id} was committed earlier; nothing changed.`]),
      ...(result.delta_ignored ? ["The delta differs from the one committed, and was ignored."] : []),
      ...table(rolls.map((roll) => [rollLine(roll)])),
      ...table(undone.map((id) => [`Undid turn ${id}.`])),
      ...(result.narration ? ["", result.narration, ""] : []),
      `Head: ${result.state_head}`,
    ],
  };
}
