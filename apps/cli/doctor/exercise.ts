/** Plays a throw-away campaign from its start to a validated package, and removes it. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { requireIntact, saveAndHash } from "../download.ts";
import { SIGNALS } from "../interruptible.ts";
import type { Chart } from "./chart.ts";

const TITLE = "Doctor's throw-away campaign";
const REQUEST_MS = 5000;
const JOB_MS = 30_000;
const WITHOUT_WORKER_MS = 2000;
const MEND = "Mend the other findings first. If there are none, the server's log has the cause.";

function insist(holds: boolean, otherwise: string): true {
  if (!holds) throw new Error(otherwise);
  return true;
}

async function play(client: Client, chart: Chart, id: string, file: string, worker: boolean, stop: AbortSignal) {
  function until(ms: number): AbortSignal {
    // Node 20 collects an `AbortSignal.timeout` that only `AbortSignal.any` holds, and then it never fires.
    const late = new AbortController();
    setTimeout(() => late.abort(new DOMException("The time is up.", "TimeoutError")), ms).unref();
    return AbortSignal.any([stop, late.signal]);
  }
  const body = { turn_id: "doctor", declaration: "I wait.", delta: { recap_append: "The doctor called." } };
  const send = (ms: number) => client.call(endpoints.playTurn, { id, body, wait: 1, signal: until(ms) });

  const turn = await chart.attempt("commit", MEND, async () => {
    const result = await send(worker ? 2 * REQUEST_MS : WITHOUT_WORKER_MS);
    insist(result.status === "COMMITTED" && result.state_head !== result.prior_state_head, "The head did not move.");
    return result;
  });
  if (!turn) return;
  const hash = turn.transaction_hash;
  await chart.attempt("replay", MEND, async () => {
    const again = await send(REQUEST_MS);
    insist(again.status === "IDEMPOTENT_REPLAY" && again.transaction_hash === hash, "A resent turn was played again.");
  });
  await chart.attempt("checkpoint", MEND, async () => {
    const saved = await client.call(endpoints.saveCheckpoint, { id, signal: until(REQUEST_MS) });
    insist(saved.transaction_hash === hash, "The checkpoint is not at the committed turn.");
  });
  const exported = await chart.attempt("export", MEND, async () => {
    const signal = until(JOB_MS);
    const { export_id, artifact_sha256 } = await client.call(endpoints.exportCampaign, { id, body: {}, signal });
    const save = (bytes: ReadableStream<Uint8Array>) => saveAndHash(bytes, file, () => {});
    requireIntact(await client.download(endpoints.downloadExport, { id, export_id, signal }, save), artifact_sha256);
    return true;
  });
  if (!exported) return;
  await chart.attempt("validate", "Install Turnkeeper again, at the server's version.", async () => {
    const { validatePackage } = await import("../../../lib/package/offline.ts");
    const { status, errors } = await validatePackage(file, hash);
    insist(status === "PASS", `The export is not valid: ${errors.join("; ")}`);
  });
}

export async function exercise(client: Client, chart: Chart, worker: boolean): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "turnkeeper-doctor-"));
  // Ctrl-C ends the steps but not the process, so the campaign is still removed.
  const stop = new AbortController();
  const interrupt = () => stop.abort(new Error("The doctor was interrupted."));
  for (const signal of SIGNALS) process.once(signal, interrupt);
  const made = await chart.attempt("create", `${MEND} If "${TITLE}" is listed later, delete it.`, () =>
    client.call(endpoints.createCampaign, {
      body: { title: TITLE, adjudicator: "gm" },
      signal: AbortSignal.timeout(REQUEST_MS),
    }),
  );
  try {
    if (made) await play(client, chart, made.id, join(folder, "package.zip"), worker, stop.signal);
  } finally {
    if (made)
      await chart.attempt("remove", `Once the server can write, send DELETE /v1/campaigns/${made.id}.`, () =>
        client.call(endpoints.deleteCampaign, { id: made.id, signal: AbortSignal.timeout(REQUEST_MS) }),
      );
    await rm(folder, { recursive: true, force: true });
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
