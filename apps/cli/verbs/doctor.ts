import type { Client } from "../../../lib/client/client.ts";
import type { ProviderDiagnosis } from "../../../lib/client/doctor-endpoints.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { connect, type ServerOptions } from "../connect.ts";
import { Chart, STEPS } from "../doctor/chart.ts";
import { exercise } from "../doctor/exercise.ts";
import { readSkill } from "../doctor/skill.ts";
import { messageOf, type Output, type Report } from "../output.ts";

// Each is a little longer than the server's own patience.
const DIAGNOSIS_MS = 5000;
const PROVIDER_MS = 10_000;
const NO_SERVER = "Start `turnkeeper serve`, or set TURNKEEPER_URL, with the operator's token in TURNKEEPER_TOKEN.";

const askProvider = (client: Client): Promise<ProviderDiagnosis> =>
  client.call(endpoints.diagnoseProvider, { signal: AbortSignal.timeout(PROVIDER_MS) }).catch((error) => ({
    status: "FAILS",
    model: null,
    findings: [{ code: "provider_unchecked", detail: messageOf(error), mend: "Read the server's log, and try again." }],
  }));

export async function doctor(options: ServerOptions, output: Output): Promise<Report> {
  output.progress("Examining");
  const chart = new Chart();
  await chart.attempt("skill", "Install Turnkeeper again, with its skills folder.", readSkill);
  const server = await chart.attempt("server", NO_SERVER, async () => {
    // A retry would hide the very fault that is looked for.
    const client = await connect(options, { retries: 0 });
    return { client, ...(await client.call(endpoints.diagnose, { signal: AbortSignal.timeout(DIAGNOSIS_MS) })) };
  });
  const asking = server && askProvider(server.client);
  if (server) {
    chart.findings.push(...server.findings);
    chart.mark("read", server.reads);
    chart.mark("rules", server.decides);
    if (server.reads) await exercise(server.client, chart, server.worker);
  }
  const provider = await asking;
  const findings = [...chart.findings, ...(provider?.findings ?? [])];
  const { classification } = chart;
  return {
    json: {
      status: classification === "FULL PASS" ? "PASS" : "FAIL",
      classification,
      checks: Object.fromEntries(STEPS.map((step) => [step, chart.statusOf(step)])),
      provider: { status: provider?.status ?? "SKIPPED", model: provider?.model ?? null },
      postgres_version: server?.postgres_version ?? null,
      redis_version: server?.redis_version ?? null,
      findings,
    },
    lines: () => [
      ...STEPS.map((step) => `${step.padEnd(12)}${chart.statusOf(step)}`),
      `${"provider".padEnd(12)}${provider?.status ?? "SKIPPED"} ${provider?.model ?? ""}`.trimEnd(),
      ...findings.flatMap(({ code, detail, mend }) => ["", `${detail} [${code}]`, `  ${mend}`]),
      "",
      classification,
    ],
  };
}
