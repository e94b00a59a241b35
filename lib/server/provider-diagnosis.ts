import type { ProviderDiagnosis } from "../client/doctor-endpoints.ts";
import { within } from "../flow/within.ts";
import { ChildError, type ChildFault, type Host } from "../teams/ports.ts";

const ANSWER_MS = 8000;

const MENDS: Partial<Record<ChildFault, string>> = {
  credential: "Correct the provider's key. The server's own is read at start, and a group's when it is set.",
  quota: "Add credit with the provider, or raise the key's limit.",
  rate_limit: "Wait, or raise the key's rate limit.",
  bad_request: "Check the model's name and the provider's address. The server's own model is in TURNKEEPER_MODEL.",
};
const OTHERWISE = "Check the provider's URL, and that it is running. A local model may still be loading: try again.";

/** One call of a few tokens to the default model. */
export async function diagnoseProvider(host: Host | undefined): Promise<ProviderDiagnosis> {
  const route = host?.defaultRoute;
  if (!host || !route) return { status: "NOT_SET_UP", model: null, findings: [] };
  const model = `${route.provider}/${route.model}`;
  const prompt = { stable: "Say OK.", rest: "" };
  const child = await host.start({ ...route, maxTokens: 16, system: "Answer in one word.", prompt });
  try {
    await within(ANSWER_MS, child.result);
  } catch (error) {
    const fault = error instanceof ChildError ? error.fault : "outage";
    // A model that reasons runs out of so few tokens, but it has answered.
    if (fault !== "truncated") {
      const detail = `${model} failed: ${error instanceof Error ? error.message : error}`;
      return {
        status: "FAILS",
        model,
        findings: [{ code: `provider_${fault}`, detail, mend: MENDS[fault] ?? OTHERWISE }],
      };
    }
  } finally {
    await child.dispose();
  }
  return { status: "ANSWERS", model, findings: [] };
}
