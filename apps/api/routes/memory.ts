import { sees } from "../../../lib/campaign/view.ts";
import { wordsOf } from "../../../lib/campaign/words.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { answerFrom, bestStatements, statementsOf } from "../../../lib/dm/memory/answer.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { inSnapshot } from "../../../lib/store/database.ts";
import { searchPassages, stemsOf } from "../../../lib/store/passages.ts";
import { rowsOfKinds } from "../../../lib/store/rows.ts";
import { BLANK_STORY, readStory, storyForTable } from "../../../lib/store/story.ts";
import { isGm, viewerOf } from "../caller.ts";
import type { Router } from "../router.ts";

const PASSAGES_IN_AN_ANSWER = 4;

export function memoryRoutes(router: Router, { db: { queries } }: Services): void {
  router.on(endpoints.search, async (call) => {
    const { q, limit } = call.query();
    return { passages: await searchPassages(queries, call.campaignId, viewerOf(call.caller).audience, q, limit) };
  });

  router.on(endpoints.ask, async (call) => {
    const { question } = await call.body();
    const [{ campaignId }, viewer] = [call, viewerOf(call.caller)];
    const found = await searchPassages(queries, campaignId, viewer.audience, question, PASSAGES_IN_AN_ANSWER);
    const { tip, rows } = await inSnapshot(queries, async (tx) => ({
      tip: (await getCampaign(tx, campaignId)).tip,
      rows: await rowsOfKinds(tx, campaignId, ["status", "balance", "project", "record", "value", "fact", "secret"]),
    }));
    const statements = statementsOf(rows.filter((row) => sees(viewer, row)));
    const asked = wordsOf(question);
    const stems = await stemsOf(queries, [...new Set([...asked, ...statements.flatMap(({ words }) => words)])]);
    return { ...answerFrom(bestStatements(statements, asked, stems), found), state_head: tip.head };
  });

  router.on(endpoints.getStory, async ({ campaignId, caller }) => ({
    text: (await (isGm(caller) ? readStory : storyForTable)(queries, campaignId)) ?? BLANK_STORY,
  }));
}
