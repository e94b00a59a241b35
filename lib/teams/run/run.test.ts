/** Hosts that misbehave in ways that no real provider can be made to. Real protocols are in test/runs.test.ts. */
import { expect, test, vi } from "vitest";
import { BLOCK, PANEL } from "../../../test/support/panel.ts";
import { compileCatalog } from "../catalog/compile.ts";
import { loadConfig } from "../catalog/config.ts";
import { compilePlan } from "../plan.ts";
import { ChildError } from "../ports.ts";
import { newRunId } from "./outcome.ts";
import { runPlan } from "./run.ts";

const facts = {
  providers: new Map([
    ["big", {}],
    ["small", { contextTokens: 100 }],
  ]),
  defaultRoute: { provider: "big", model: "m" },
};
const catalogOf = (document = PANEL) => compileCatalog(loadConfig(document), { host: facts, prompts: new Map() });
const never = () => new Promise(() => {});
const answer = ({ schema }, text = "Yes.") =>
  Promise.resolve({ text: schema ? JSON.stringify(BLOCK) : text, usage: { inputTokens: 1, outputTokens: 1 } });

function run(start, { catalog = catalogOf(), signal = undefined, planFrom = catalog } = {}) {
  const records = new Map();
  const plan = compilePlan(planFrom, { strategy: "panel", objective: "Why?" });
  const onRecord = (record) => records.set(`${record.stage} ${record.index}`, record);
  return { records, outcome: runPlan(catalog, plan, { ...facts, start }, { runId: newRunId(), signal, onRecord }) };
}

test("a fanout collects in member order, whatever order they answer in", async () => {
  let started = 0;
  const { outcome } = run(async (request) => {
    const n = started++;
    return {
      result: new Promise((resolve) => setTimeout(resolve, n < 3 ? 30 - 10 * n : 0, answer(request, `${n}`))),
      dispose: async () => {},
    };
  });
  expect((await outcome).artifacts[0].value).toEqual(["0", "1", "2"]);
});

test("a Plan of another generation starts no child", async () => {
  const start = vi.fn();
  const other = catalogOf({ ...PANEL, guidance: "Changed." });
  await expect(run(start, { planFrom: other }).outcome).rejects.toMatchObject({ code: "PLAN_INVALID" });
  expect(start).not.toHaveBeenCalled();
});

test("a child that appears after the cancellation is still disposed of", async () => {
  const stop = new AbortController();
  const dispose = vi.fn(async () => {});
  const { outcome } = run(
    () =>
      new Promise((resolve) =>
        stop.signal.addEventListener("abort", () => setTimeout(resolve, 20, { result: never(), dispose })),
      ),
    { signal: stop.signal },
  );
  stop.abort("Enough.");
  expect(await outcome).toMatchObject({ kind: "cancelled", reason: "Enough." });
  expect(dispose).toHaveBeenCalledTimes(3);
});

test("a child that ignores disposal is reported as pending, fails its member, and is still watched", async () => {
  let letGo;
  const { outcome, records } = run(async (request) => ({
    result: answer(request),
    dispose: () => (request.schema ? new Promise((resolve) => (letGo = resolve)) : Promise.resolve()),
  }));
  expect(await outcome).toMatchObject({
    kind: "failed",
    failure: { stage: "review", code: "MEMBER_FAILED", message: expect.stringMatching(/pending/) },
  });
  expect(records.get("review 0").cleanup).toBe("pending");
  letGo();
  await vi.waitFor(() => expect(records.get("review 0")).toMatchObject({ cleanup: "quiescent", status: "failed" }));
});

test("a failure counts when it is seen, so a cancellation during its cleanup comes second", async () => {
  const stop = new AbortController();
  const start = async () => ({
    result: Promise.reject(new ChildError("outage", "x".repeat(900))),
    async dispose() {
      await new Promise((resolve) => setTimeout(resolve, 10));
      stop.abort();
      throw new Error("stuck");
    },
  });
  const { outcome, records } = run(start, { signal: stop.signal });
  expect(await outcome).toMatchObject({ kind: "failed", failure: { code: "MIN_SUCCESS_UNSATISFIED" } });
  expect((await outcome).failure.message).toHaveLength(500);
  expect([...records.values()].map(({ cleanup }) => cleanup)).toEqual(["failed", "failed", "failed"]);
});

test("the first route not known to be unfit is taken, and no other when it fails", async () => {
  const route = (id, provider) => ({
    id,
    provider,
    model: id,
    instructions: `As ${id}.`,
    constraints: { minContextTokens: 1000 },
  });
  const sage = {
    ...PANEL.profiles.sage,
    routes: [route("a", "small"), route("b", "absent"), route("c", "big"), route("d", "big")],
  };
  const start = vi.fn(() => Promise.reject(new ChildError("outage", "Down.")));
  const { outcome, records } = run(start, { catalog: catalogOf({ ...PANEL, profiles: { ...PANEL.profiles, sage } }) });
  expect((await outcome).kind).toBe("failed");
  expect(start.mock.calls.map(([{ model, system }]) => [model, system])).toEqual(
    Array(3).fill(["c", "Be wise.\n\nAs c."]),
  );
  expect(records.get("ask 0").skippedRoutes.map(({ id }) => id)).toEqual(["a", "b"]);
});
