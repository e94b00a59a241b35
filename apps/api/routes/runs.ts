import { canonical } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import type { Run, RunSummary } from "../../../lib/client/run-shapes.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import {
  askToCancel,
  checkTokenCap,
  childrenOf,
  findRun,
  type ListedRun,
  listRuns,
  outcomeOfRun,
  queueRun,
  type StoredRun,
} from "../../../lib/store/runs.ts";
import { explainCatalog } from "../../../lib/teams/catalog/explain.ts";
import { readRequest } from "../../../lib/teams/request.ts";
import { newRunId } from "../../../lib/teams/run/outcome.ts";
import { planDigestOf } from "../../../lib/teams/run/run.ts";
import { accepted } from "../responses.ts";
import type { Router } from "../router.ts";
import type { Watches } from "../watch.ts";

const summaryOf = (run: ListedRun): RunSummary => ({
  run_id: run.id,
  name: run.name,
  turn_id: run.turnId,
  status: run.kind ?? (run.pulseAt ? "running" : "queued"),
  input_tokens: run.inputTokens,
  output_tokens: run.outputTokens,
  created_at: run.createdAt.toISOString(),
  ended_at: run.endedAt?.toISOString() ?? null,
});

const viewOf = (run: StoredRun): Run => ({
  ...summaryOf(run),
  outcome: outcomeOfRun(run) ?? null,
  children: childrenOf(run),
});

export function runRoutes(
  router: Router,
  { db: { queries }, queues, teams: { catalog } }: Services,
  watches: Watches<true>,
): void {
  async function find(campaignId: string, runId: string): Promise<StoredRun> {
    const run = await findRun(queries, campaignId, runId);
    if (!run) throw new Refusal("not_found", "This campaign has no such run. GET …/runs lists them.");
    return run;
  }

  /** Does `act`, then answers with the run once it has ended, or with 202 at the deadline. */
  async function settle(
    campaignId: string,
    runId: string,
    deadline: number,
    act: () => Promise<void>,
  ): Promise<Run | Response> {
    const watch = watches.open(runId);
    try {
      await act();
      const ended = async () => {
        const run = await find(campaignId, runId);
        return run.endedAt ? viewOf(run) : undefined;
      };
      const run = (await ended()) ?? (await watches.until(watch, deadline, ended));
      return (
        run ??
        accepted(
          summaryOf(await find(campaignId, runId)),
          pathTo(endpoints.awaitRun, { id: campaignId, run_id: runId }),
        )
      );
    } finally {
      watch.end();
    }
  }

  router.on(endpoints.getCatalog, async () => explainCatalog(catalog));

  router.on(endpoints.startRun, async (call) => {
    const { campaignId } = call;
    const text = canonical(await call.body());
    const request = readRequest(catalog, JSON.parse(text));
    await checkTokenCap(queries, campaignId, (await getCampaign(queries, campaignId)).settings.daily_token_cap);
    const id = newRunId();
    const name = request.kind === "profile" ? request.profile.name : request.strategy;
    return settle(campaignId, id, request.kind === "profile" && request.background ? 0 : call.deadline(), async () => {
      await queueRun(queries, { id, campaignId, name, planDigest: planDigestOf(catalog, request) }, text);
      // If this is lost, the sweep finds the run.
      queues.enqueueRuns([id]).catch(() => {});
    });
  });

  router.on(endpoints.listRuns, async (call) => {
    const { limit, before, turn_id: turnId } = call.query();
    const found = await listRuns(queries, call.campaignId, { limit: limit + 1, before, turnId });
    const runs = found.slice(0, limit).map(summaryOf);
    return { runs, next: found.length > limit ? (runs.at(-1)?.run_id ?? null) : null };
  });

  router.on(endpoints.getRun, async (call) => viewOf(await find(call.campaignId, call.param("run_id"))));

  router.on(endpoints.awaitRun, (call) =>
    settle(call.campaignId, call.param("run_id"), call.deadline(), async () => {}),
  );

  router.on(endpoints.cancelRun, async (call) => {
    const { id } = await find(call.campaignId, call.param("run_id"));
    return settle(call.campaignId, id, call.deadline(), () => askToCancel(queries, id));
  });
}
