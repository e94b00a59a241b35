import { readJson } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Run } from "../../../lib/client/run-shapes.ts";
import { plain, table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { replaceFile, saveAndHash } from "../download.ts";
import { journalLines } from "../journal-text.ts";
import { readJsonFile } from "../json-file.ts";
import type { Output, Report } from "../output.ts";

interface StartOptions extends CampaignOptions {
  profile?: string;
  strategy?: string;
  limitsJson?: string;
  durable?: true;
  checkpoints?: true;
}

function runLines({ run_id, status, outcome, input_tokens, output_tokens, journal }: Run): string[] {
  const heading = `${run_id}: ${status}, ${input_tokens} tokens in and ${output_tokens} out`;
  if (!outcome) return [heading, ...(journal ? journalLines(journal) : [])];
  if (outcome.kind === "cancelled") return [heading, outcome.reason];
  if (outcome.kind === "failed") return [heading, `${outcome.failure.code}: ${outcome.failure.message}`];
  return [heading, "", plain(outcome.final.value)];
}

const runReport = (run: Run): Report => ({
  json: { status: run.status === "failed" || run.status === "cancelled" ? "FAIL" : "PASS", run },
  lines: () => runLines(run),
});

export async function start(options: StartOptions, output: Output, [text = ""]: string[]): Promise<Report> {
  const { campaign: id, profile, strategy, limitsJson } = options;
  const limits = limitsJson === undefined ? undefined : readJson(limitsJson, "--limits-json");
  const execution =
    options.durable || options.checkpoints
      ? { durability: "journal", advancement: options.checkpoints && "checkpoint" }
      : undefined;
  if (execution && !strategy) throw new Error("only a --strategy can be durable");
  const body = strategy
    ? { kind: "strategy", strategy, objective: text, limits, execution }
    : { profile, description: "From the command line", prompt: text, limits };
  const run = await (await connectToCampaign(options)).call(endpoints.startRun, {
    id,
    body,
    ...output.watch("Running"),
  });
  return runReport(run);
}

export async function list(options: CampaignOptions & { turnId?: string }): Promise<Report> {
  const client = await connectToCampaign(options);
  const { runs } = await client.call(endpoints.listRuns, { id: options.campaign, query: { turn_id: options.turnId } });
  const rows = runs.map((run) => [run.run_id, run.name, run.status, run.input_tokens + run.output_tokens, run.turn_id]);
  return {
    json: { status: "PASS", runs },
    lines: () => (rows.length > 0 ? table([["ID", "NAME", "STATUS", "TOKENS", "TURN"], ...rows]) : ["No runs yet."]),
  };
}

export async function inspect(options: CampaignOptions, _: Output, [run_id = ""]: string[]): Promise<Report> {
  const run = await (await connectToCampaign(options)).call(endpoints.getRun, { id: options.campaign, run_id });
  const indented = (label: string, text?: string) =>
    text ? [`  ${label}:`, ...text.split("\n").map((line) => `    ${line}`)] : [];
  const children = run.children.flatMap((child) => [
    "",
    `${child.stage}[${child.index}] on ${child.route?.model ?? "no route"}: ${child.status}${child.endedAt ? ` in ${child.endedAt - child.startedAt} ms` : ""}`,
    ...indented("system", child.system),
    ...indented("prompt", child.prompt),
    ...indented("reply", child.reply),
    ...indented("error", child.error?.message),
  ]);
  return {
    json: { status: "PASS", run },
    lines: () => [
      ...runLines(run),
      ...(run.outcome && run.journal ? ["", ...journalLines(run.journal)] : []),
      ...children,
    ],
  };
}

export async function cancel(options: CampaignOptions, _: Output, [run_id = ""]: string[]): Promise<Report> {
  const run = await (await connectToCampaign(options)).call(endpoints.cancelRun, { id: options.campaign, run_id });
  return { json: { status: "PASS", run }, lines: () => runLines(run) };
}

export async function resume(options: CampaignOptions, output: Output, [run_id = ""]: string[]): Promise<Report> {
  return runReport(
    await (await connectToCampaign(options)).call(endpoints.resumeRun, {
      id: options.campaign,
      run_id,
      ...output.watch("Running"),
    }),
  );
}

export async function steer(
  options: CampaignOptions & { proposalFile: string },
  _: Output,
  [run_id = ""]: string[],
): Promise<Report> {
  const body = { proposal: await readJsonFile(options.proposalFile, "--proposal-file") };
  return runReport(
    await (await connectToCampaign(options)).call(endpoints.steerRun, {
      id: options.campaign,
      run_id,
      body,
      wait: 240,
    }),
  );
}

export async function note(
  options: CampaignOptions & { task: string },
  _: Output,
  [run_id = "", text = ""]: string[],
): Promise<Report> {
  return runReport(
    await (await connectToCampaign(options)).call(endpoints.noteRun, {
      id: options.campaign,
      run_id,
      body: { task_id: options.task, text },
    }),
  );
}

export async function exportJournal(
  options: CampaignOptions & { output: string },
  _: Output,
  [run_id = ""]: string[],
): Promise<Report> {
  const { campaign: id, output } = options;
  const client = await connectToCampaign(options);
  await replaceFile(output, (file) =>
    client.download(endpoints.exportJournal, { id, run_id }, (bytes) => saveAndHash(bytes, file, () => {})),
  );
  return {
    json: { status: "PASS", run_id, output },
    lines: () => [`Saved the journal to ${output}. It can hold secrets.`],
  };
}
