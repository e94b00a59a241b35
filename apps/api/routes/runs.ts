import { canonical, field } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { beginDurableRun } from "../../../lib/server/durable.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { journalStore } from "../../../lib/store/journals.ts";
import { checkRoomForRun, checkTokenCap, listRuns, queueRun } from "../../../lib/store/runs.ts";
import { explainCatalog } from "../../../lib/teams/catalog/explain.ts";
import { readControl, readRequest } from "../../../lib/teams/request.ts";
import { newRunId } from "../../../lib/teams/run/outcome.ts";
import { planDigestOf } from "../../../lib/teams/run/run.ts";
import { download } from "../responses.ts";
import type { Router } from "../router.ts";
import { RunDesk, summaryOf } from "../run-desk.ts";
import type { Watches } from "../watch.ts";

export function runRoutes(router: Router, services: Services, watches: Watches<true>): void {
  const {
    db: { queries },
    queues,
    groupTeams,
  } = services;
  const desk = new RunDesk(services, watches);

  router.on(endpoints.getCatalog, async ({ campaignId }) =>
    explainCatalog((await groupTeams.forCampaign(campaignId)).catalog),
  );

  router.on(endpoints.startRun, async (call) => {
    const { campaignId } = call;
    const given = await call.body();
    const text = canonical(given);
    if (field(given, "kind") === "run") {
      const { runId, action, proposal } = readControl(JSON.parse(text));
      if (action === "inspect") return desk.view(await desk.find(campaignId, runId));
      return action === "cancel"
        ? desk.cancel(call, runId)
        : desk.control(call, runId, action === "steer" ? { action, proposal } : { action });
    }
    const { catalog, group } = await groupTeams.forCampaign(campaignId);
    const request = readRequest(catalog, JSON.parse(text));
    await call.requireRoom();
    await checkTokenCap(queries, campaignId, (await getCampaign(queries, campaignId)).settings.daily_token_cap, group);
    await checkRoomForRun(queries, campaignId);
    const name = request.kind === "profile" ? request.profile.name : request.strategy;
    const run = { id: newRunId(), campaignId, name, planDigest: planDigestOf(catalog, request) };
    return desk.settle(
      campaignId,
      run.id,
      request.kind === "profile" && request.background ? 0 : call.deadline(),
      async () => {
        if (request.kind === "strategy" && request.journal)
          await beginDurableRun(services, catalog, run, request.plan, request.journal);
        else await queueRun(queries, run, text);
        // If this is lost, the sweep finds the run.
        queues.enqueueRuns([run.id]).catch(() => {});
      },
    );
  });

  router.on(endpoints.listRuns, async (call) => {
    const { limit, before, turn_id: turnId } = call.query();
    const found = await listRuns(queries, call.campaignId, { limit: limit + 1, before, turnId });
    const runs = found.slice(0, limit).map(summaryOf);
    return { runs, next: found.length > limit ? (runs.at(-1)?.run_id ?? null) : null };
  });

  router.on(endpoints.getRun, async (call) =>
    desk.view(await desk.find(call.campaignId, call.param("run_id")), call.query().limit),
  );

  router.on(endpoints.awaitRun, (call) =>
    desk.settle(call.campaignId, call.param("run_id"), call.deadline(), async () => {}),
  );

  router.on(endpoints.cancelRun, (call) => desk.cancel(call, call.param("run_id")));

  router.on(endpoints.resumeRun, (call) => desk.control(call, call.param("run_id"), { action: "resume" }));

  router.on(endpoints.steerRun, async (call) =>
    desk.control(call, call.param("run_id"), {
      action: "steer",
      proposal: JSON.parse(canonical((await call.body()).proposal)),
    }),
  );

  router.on(endpoints.noteRun, async (call) => desk.note(call, call.param("run_id"), await call.body()));

  router.on(endpoints.exportJournal, async (call) => {
    const { id } = await desk.findDurable(call.campaignId, call.param("run_id"));
    return download(
      new Blob((await journalStore(queries).read(id, -1)).map((line) => `${line}\n`)).stream(),
      "application/jsonl",
    );
  });
}
