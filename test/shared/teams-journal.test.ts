import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { finishGraph } from "../../lib/teams/journal/graph.ts";
import { currentGraph, inspect } from "../../lib/teams/journal/inspect.ts";
import { judgeDelta } from "../../lib/teams/journal/plan-delta.ts";
import { stateOf } from "../../lib/teams/journal/projection.ts";
import { authorityDigest, tokenDigest } from "../../lib/teams/journal/records.ts";
import { replay } from "../../lib/teams/journal/replay.ts";
import { cli } from "../support/cli.ts";
import { hasShared, sharedFile, sharedLines } from "../support/shared.ts";

const RUN = "turn-0042";
const JOURNAL = `teams-fixtures/journal/${RUN}.jsonl`;
const fixture = (name) => JSON.parse(sharedFile(`teams-fixtures/journal/${name}`).toString());
const firstLines = (count) => sharedFile(JOURNAL).toString().split("\n").slice(0, count).join("\n");
const recordsOf = (type) => sharedLines(JOURNAL).flatMap((event) => (event.type === type ? [event.data.record] : []));

describe.skipIf(!hasShared)("the reference journal", () => {
  describe.each([
    ["inspection.json", Infinity],
    ["inspection-first-11.json", 11],
  ])("%s", (name, count) => {
    test("is what replay gives", () => {
      expect(inspect(replay(firstLines(count)), RUN)).toEqual(fixture(name));
    });

    test("is what the command line gives", async () => {
      const folder = mkdtempSync(join(tmpdir(), "journal-"));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const file = join(folder, "run.jsonl");
      writeFileSync(file, firstLines(count));
      expect(await cli({}, "replay", "--input", file, "--run", RUN, "--json")).toEqual({ exit: 0, ...fixture(name) });
    });
  });

  test("its graphs have the recorded digests and edges", () => {
    const graphs = recordsOf("legion/plan-state").map(({ graph }) => graph);
    expect(graphs).toHaveLength(2);
    for (const { digest, ...graph } of graphs) {
      const edges = graph.edges.filter(({ reason }) => reason === "after");
      expect(finishGraph({ ...graph, edges })).toEqual({ ...graph, digest });
    }
  });

  test("its token and authority have the recorded digests", () => {
    const { digest, ...token } = recordsOf("legion/continuation-state")[0].token;
    const { digest: recorded, ...identity } = token.authority;
    expect(tokenDigest(token)).toBe(digest);
    expect(authorityDigest(identity)).toBe(recorded);
  });

  test.each(hasShared ? fixture("plan-deltas.json") : [])(
    "proposal %# is $result, as recorded",
    ({ proposal, ...recorded }) => {
      const state = stateOf(replay(firstLines(27)), RUN);
      const { authority } = Object.values(state.continuations)[0].token;
      const judged = judgeDelta(state, currentGraph(state), proposal, { authority, maxNodes: 16, maxPlanVersions: 8 });
      expect(
        judged.accepted
          ? { result: "accepted", graphDigest: judged.graph.digest }
          : { result: "rejected", reason: judged.reason },
      ).toEqual(recorded);
    },
  );
});
