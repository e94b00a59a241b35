/** Finds out whether durable runs work by starting one, against a model on loopback that always says the same. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { Client } from "../../lib/client/client.ts";
import { endpoints } from "../../lib/client/endpoints.ts";
import { ApiError } from "../../lib/client/errors.ts";
import type { OwnReceipt } from "../../lib/evidence/compatibility.ts";

export const CONFIG = {
  configVersion: 2,
  enableStrategies: true,
  enableDurableRuns: true,
  profiles: { probe: { description: "Answers." } },
  teams: { probe: { description: "One member.", members: { one: { profile: "probe" } } } },
  strategies: {
    probe: {
      description: "One call.",
      team: "probe",
      stages: [
        {
          kind: "delegate",
          id: "ask",
          member: "one",
          prompt: "Say OK.",
          inputs: [{ artifact: "objective", contract: "objective-v1" }],
          output: { artifact: "answer", contract: "text" },
        },
      ],
      completion: { artifact: "answer", contract: "text" },
      limits: { maxAgents: 2, maxConcurrent: 1, deadlineMs: 60_000, maxOutputBytes: 4096 },
      memberFailure: "fail",
    },
  },
};

export async function startModel(): Promise<{ url: string; stop(): void }> {
  const chunk = { choices: [{ index: 0, delta: { content: "OK" }, finish_reason: "stop" }] };
  const server = createServer((request, response) =>
    request.resume().on("end", () => {
      response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("the stand-in model has no port");
  return { url: `http://127.0.0.1:${address.port}/v1`, stop: () => server.close() };
}

type Capability = Pick<OwnReceipt, "capabilityMode" | "durableMutation" | "durableDiagnostics">;

export async function probeDurability(client: Client, id: string): Promise<Capability> {
  const body = { kind: "strategy", strategy: "probe", objective: "Answer.", execution: { durability: "journal" } };
  try {
    const run = await client.call(endpoints.startRun, { id, body, signal: AbortSignal.timeout(60_000) });
    if (run.status !== "completed" || !run.journal) throw new Error(`the durable run: ${JSON.stringify(run.outcome)}`);
    return { capabilityMode: "durable-journal", durableMutation: true, durableDiagnostics: [] };
  } catch (error) {
    if (!(error instanceof ApiError && /^LEGION_\w+_UNAVAILABLE$/.test(error.problem.code))) throw error;
    return {
      capabilityMode: "replay-only-fail-closed",
      durableMutation: false,
      durableDiagnostics: [error.problem.code],
    };
  }
}
