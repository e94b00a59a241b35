import type { Draft } from "../draft.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Opened } from "../rows.ts";
import { readingOf } from "../time.ts";
import { slotsOf } from "../world/ops.ts";
import { checkHoldings, checkOverdraft, checkResources, movementsOf } from "./arithmetic.ts";
import { checkBookClashes } from "./books.ts";
import { type Case, opsOf } from "./case.ts";
import { checkChronology } from "./chronology.ts";
import { checkEstablishment, checkRollsAreGrounded } from "./establishment.ts";
import { checkAddedKeys, checkName } from "./keys.ts";
import { checkKnowledge } from "./knowledge.ts";
import { checkLeaks } from "./leak.ts";
import { checkProvenance } from "./provenance.ts";
import { checkAnswers, checkConsent, quotesAnyone } from "./sovereignty.ts";

/** The rules that judge what a turn asks for. Gives the names of those that had something to check. */
export async function checkAsked(turnCase: Case): Promise<string[]> {
  const { turn, delta, parts } = turnCase;
  const checks = ["delta_shape", "player_sovereignty"];
  for (const op of opsOf(turnCase)) for (const { name } of slotsOf(op)) checkName(name);
  checkAnswers(turnCase);
  checkBookClashes(turnCase);
  if (turn.ruled_by || quotesAnyone(turnCase)) {
    await checkConsent(turnCase);
    checks.push("player_consent");
  }
  if (turn.ruled_by || parts.some((part) => part.establish) || delta.rolls?.some((roll) => roll.depends_on)) {
    checkEstablishment(turnCase);
    checkRollsAreGrounded(turnCase);
    checks.push("first_establishment");
  }
  return checks;
}

export interface Result {
  draft: Draft;
  timeAfter: Json;
  shown: JsonObject;
  opened: Opened[];
  title: string | undefined;
}

/** The rules that judge what a turn would do. An undo only puts back what was there, so only its words are checked. */
export async function checkResult(
  turnCase: Case,
  { draft, timeAfter, shown, opened, title }: Result,
): Promise<string[]> {
  const { state, turn, delta } = turnCase;
  const changes = delta.undo ? [] : draft.changes;
  const checks: string[] = [];
  const run = (name: string, applies: unknown, check: () => void) => {
    if (!applies) return;
    check();
    checks.push(name);
  };
  const movements = movementsOf(changes);
  const ops = opsOf(turnCase);
  if (turn.ruled_by) checkAddedKeys(changes);
  run("provenance", changes.length, () => checkProvenance(changes));
  run("overdraft", movements.length || ops.length, () => {
    checkOverdraft(turnCase, draft, movements);
    checkHoldings(changes);
  });
  run("arithmetic", movements.length && delta.status_patch?.resources, () =>
    checkResources(turnCase, draft, movements),
  );
  run("chronology", !delta.undo && !delta.correction && readingOf(timeAfter), () => checkChronology(state, timeAfter));
  run(
    "npc_knowledge",
    ops.some(({ op }) => op === "learn"),
    () => checkKnowledge(turnCase, draft),
  );
  if (delta.allow_leak) return checks;
  await checkLeaks(turnCase, draft, shown, opened, title);
  return [...checks, "sealed_leak"];
}
