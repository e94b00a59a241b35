import { expect, test } from "vitest";
import { VOCABULARY } from "./vocabulary.ts";

// Only an addition that keeps old meanings may change it. Regenerate with `npx vitest run lib/teams/vocabulary -u`.
test("the published vocabulary is the one in force", async () => {
  await expect(`${JSON.stringify(VOCABULARY, null, 2)}\n`).toMatchFileSnapshot("../../docs/teams-vocabulary.json");
});
