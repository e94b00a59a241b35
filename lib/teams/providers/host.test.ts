import { inspect } from "node:util";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { type Provider, type Reply, startProvider } from "../../../test/support/provider.ts";
import { ChildError, type ChildRequest } from "../ports.ts";
import { makeHost } from "./host.ts";
import { readProviders } from "./settings.ts";

const closed = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const schema = { name: "ruling.v1", json: closed({ minimum: { type: "integer", minimum: 1 } }) };
const base = { provider: "loop", model: "m", system: "Be fair", prompt: { stable: "Rules. ", rest: "I wait" } };

let provider: Provider;
beforeEach(async () => {
  provider = await startProvider();
});
afterEach(async () => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  await provider.stop();
});

describe.each(["openai", "anthropic"] as const)("over %s", (kind) => {
  const start = (request: Partial<ChildRequest> = {}, env = {}) =>
    makeHost(readProviders({ ...provider.env(kind), ...env })).start({ ...base, ...request });
  async function ask(reply: string | Reply, request: Partial<ChildRequest> = {}, env = {}) {
    provider.respond(() => reply);
    return (await start(request, env)).result;
  }
  async function failure(...args: Parameters<typeof ask>) {
    const error = await ask(...args).catch((thrown) => thrown);
    if (error instanceof ChildError) return error;
    throw new Error(`Not a ChildError: ${inspect(error)}`);
  }

  test("streams an answer and reports usage", async () => {
    const heard: string[] = [];
    const reply = await ask("The door opens 🚪", { onText: (text) => heard.push(text) });
    expect(reply).toEqual({ text: "The door opens 🚪", usage: { inputTokens: 5, outputTokens: 5 } });
    expect(heard.length).toBeGreaterThan(1);
    expect(heard.join("")).toBe(reply.text);
    expect(provider.requests).toMatchObject([{ kind, model: "m", system: "Be fair", prompt: "Rules. I wait" }]);
    expect(provider.requests[0]?.body).not.toHaveProperty("temperature");
  });

  test("sends no empty system message or blank block", async () => {
    await ask("ok", { system: "", prompt: { stable: "", rest: "a" } });
    await ask("ok", { system: "", prompt: { stable: "a", rest: "\n" } });
    expect(JSON.stringify(provider.requests.map(({ body }) => body))).not.toContain("system");
  });

  test("sends the schema in the form that the provider takes", async () => {
    expect((await ask({ json: { minimum: 2 } }, { schema })).text).toBe('{"minimum":2}');
    const relaxed = closed({ minimum: { type: "integer", description: "minimum: 1." } });
    expect(provider.requests[0]?.schema).toEqual(kind === "openai" ? schema.json : relaxed);
    expect(provider.requests[0]?.schemaName).toBe(kind === "openai" ? "ruling_v1" : undefined);
  });

  test("takes the token limit from the request, then from the settings", async () => {
    const env = { TURNKEEPER_PROVIDER_LOOP_MAX_OUTPUT: "900" };
    await ask("ok", { maxTokens: 50 }, env);
    await ask("ok", {}, env);
    await ask("ok");
    const fallback = kind === "anthropic" ? 8192 : undefined;
    expect(provider.requests.map(({ body }) => body.max_tokens)).toEqual([50, 900, fallback]);
  });

  test("keeps reasoning and fences out", async () => {
    let heard = "";
    const text = '<think>secret</think>\n```json\n{"minimum":2}\n```';
    const reply = await ask({ reasoning: "secret", text }, { schema, onText: (piece) => (heard += piece) });
    expect(reply.text).toBe('{"minimum":2}');
    expect(heard).toBe('```json\n{"minimum":2}\n```');
  });

  test("outlives a listener that throws", async () => {
    const onText = () => {
      throw new Error("deaf");
    };
    expect((await ask("The door opens", { onText })).text).toBe("The door opens");
  });

  test.each<[Reply, string]>([
    [{ status: 429 }, "rate_limit"],
    [{ status: 429, code: "insufficient_quota" }, "quota"],
    [{ status: 402 }, "quota"],
    [{ status: 400, error: "Your credit balance is too low" }, "quota"],
    [{ status: 500 }, "outage"],
    [{ status: 529 }, "outage"],
    [{ status: 403 }, "credential"],
    [{ status: 404 }, "bad_request"],
    [{ status: 400, code: "content_filter" }, "refused"],
    [{ text: "The door opens", cutAfter: 8 }, "outage"],
    [{ text: "The door", status: 200, error: "Overloaded" }, "outage"],
    [{ text: "The door", status: 200, error: "Slow down", code: "rate_limit_error" }, "rate_limit"],
    [{ text: "The door", finish: "length" }, "truncated"],
    [{ reasoning: "hm", finish: "length" }, "truncated"],
    [{ finish: "refusal" }, "refused"],
    [{ reasoning: "hm" }, "empty"],
    [{ text: "<think>hm" }, "empty"],
    [{ text: " \n" }, "empty"],
  ])("%j is %s, after one request and in silence", async (reply, fault) => {
    const spies = (["log", "info", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
    const warning = vi.spyOn(process, "emitWarning");
    const error = await failure(reply);
    expect(error.fault).toBe(fault);
    expect(error.message).toContain(reply.error ?? "loop/m");
    expect(provider.requests).toHaveLength(1);
    for (const spy of [...spies, warning]) expect(spy).not.toHaveBeenCalled();
  });

  test("a failure carries the wait and the usage, where known", async () => {
    expect((await failure({ status: 429, retryAfter: 7 })).details).toEqual({ retryAfterMs: 7000 });
    expect((await failure({ status: 429 })).details).toEqual({});
    const dated = await failure({ status: 429, retryAfter: new Date(Date.now() + 60_000).toUTCString() });
    expect(dated.details.retryAfterMs).toBeGreaterThan(30_000);
    const long = await failure({ text: "The door", finish: "length" });
    expect(long.details).toEqual({ usage: { inputTokens: 5, outputTokens: 2 } });
    const cut = await failure({ text: "The door", cutAfter: 7, chunkMs: 20 });
    expect(cut.details.usage).toEqual(kind === "anthropic" ? { inputTokens: 5, outputTokens: null } : undefined);
  });

  test("an echoed key is scrubbed", async () => {
    const wrong = await failure("ok", {}, { TURNKEEPER_PROVIDER_LOOP_KEY: "hunter2hunter2" });
    expect(wrong).toMatchObject({
      fault: "credential",
      message: "loop/m did not accept the key: Incorrect API key provided: [key]",
    });
    expect(inspect(wrong, { depth: null })).not.toContain("hunter2");
    const late = await failure({ status: 200, error: `${"x".repeat(485)} ${provider.key}` });
    expect(late.message).toMatch(/x \[key\]$/);
    const masked = await failure({ status: 401, error: "Bad key: abcd-12********wxyz." });
    expect(masked.message).toMatch(/Bad key: \[key\]\.$/);
  });

  test("the SDK does not pick up a vendor's key by itself", async () => {
    vi.stubEnv("ANTHROPIC_API_KEY", provider.key);
    vi.stubEnv("OPENAI_API_KEY", provider.key);
    expect((await failure("ok", {}, { TURNKEEPER_PROVIDER_LOOP_KEY: "" })).fault).toBe("credential");
  });

  test("an unknown provider has no route", async () => {
    expect((await failure("ok", { provider: "other" })).fault).toBe("no_route");
  });

  test("a server that is down is an outage", async () => {
    await provider.stop();
    expect(await failure("ok")).toMatchObject({ fault: "outage", message: expect.stringContaining("ECONNREFUSED") });
  });

  test.each<Reply>([{ delayMs: 60_000 }, { hang: true }, { text: "x".repeat(6000), chunkMs: 20 }])(
    "dispose closes an open request (%#)",
    async (reply) => {
      provider.respond(() => reply);
      const child = await start();
      await expect.poll(() => provider.requests.length, { timeout: 20_000 }).toBe(1);
      expect(provider.open()).toBe(1);
      await Promise.all([child.dispose(), child.dispose()]);
      await expect.poll(provider.open).toBe(0);
      await expect(child.result).rejects.toMatchObject({ fault: "aborted" });
    },
  );

  test("a child disposed of at once sends nothing, and its result need not be read", async () => {
    await (await start({ model: "dropped" })).dispose();
    await ask("ok");
    expect(provider.requests.map(({ model }) => model)).toEqual(["m"]);
  });

  test("carries 300 calls at once", async () => {
    let release = () => {};
    const allIn = new Promise<void>((resolve) => {
      release = resolve;
    });
    provider.respond(async ({ prompt }) => {
      if (provider.open() === 300) release();
      await allIn;
      return prompt;
    });
    const prompts = Array.from({ length: 300 }, (_, n) => `call number ${n}`);
    const children = await Promise.all(prompts.map((rest) => start({ prompt: { stable: "", rest } })));
    expect(await Promise.all(children.map(async ({ result }) => (await result).text))).toEqual(prompts);
    expect(provider.open()).toBe(0);
  });
});

test("OpenAI itself gets max_completion_tokens", async () => {
  const env = { TURNKEEPER_PROVIDER_OPENAI_URL: provider.url, TURNKEEPER_PROVIDER_OPENAI_KEY: provider.key };
  await (await makeHost(readProviders(env)).start({ ...base, provider: "openai", maxTokens: 50 })).result;
  expect(provider.requests[0]?.body.max_completion_tokens).toBe(50);
  expect(provider.requests[0]?.body).not.toHaveProperty("max_tokens");
});

test("an OpenAI refusal is quoted in the error, and not heard as the answer", async () => {
  provider.respond(() => ({ text: "I will not.", finish: "refusal" }));
  const onText = vi.fn();
  const child = await makeHost(readProviders(provider.env())).start({ ...base, onText });
  await expect(child.result).rejects.toThrow("loop/m refused to answer: I will not.");
  expect(onText).not.toHaveBeenCalled();
});

test("Anthropic gets a cache mark at the end of the stable part", async () => {
  await (await makeHost(readProviders(provider.env("anthropic"))).start(base)).result;
  const content = [
    { type: "text", text: "Rules. ", cache_control: { type: "ephemeral" } },
    { type: "text", text: "I wait" },
  ];
  expect(provider.requests[0]?.body.messages).toEqual([{ role: "user", content }]);
});
