/** Replies that the stand-in's script cannot give, written out as they go on the wire. */
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { makeHost } from "./host.ts";
import { readProviders } from "./settings.ts";

async function ask(kind: string, status: number, body: string, headers = {}) {
  let requests = 0;
  const server = createServer((request, response) => {
    requests++;
    request.resume().on("end", () => response.writeHead(status, headers).end(body));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("No port");
  const env = { TURNKEEPER_PROVIDER_ODD_URL: `http://127.0.0.1:${address.port}`, TURNKEEPER_PROVIDER_ODD_KIND: kind };
  const prompt = { stable: "", rest: "Hello" };
  const child = await makeHost(readProviders(env)).start({ provider: "odd", model: "m", system: "", prompt });
  const outcome = await child.result.catch((error) => error);
  expect(requests).toBe(1);
  return outcome;
}

const sse = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const chunk = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
const opening = { type: "message_start", message: { id: "1", usage: { input_tokens: 3, cache_read_input_tokens: 4 } } };
const stop = { type: "message_stop" };
const full = {
  type: "message_delta",
  delta: { stop_reason: "model_context_window_exceeded" },
  usage: { output_tokens: 1 },
};

test.each(["openai", "anthropic"])("%s: a redirect is not followed", async (kind) => {
  const error = await ask(kind, 307, "", { location: "/elsewhere" });
  expect(error).toMatchObject({ fault: "bad_request", message: expect.stringContaining("redirect") });
});

test.each([
  ["openai", 200, sse(chunk({ content: "Half" })), "outage"],
  ["openai", 200, sse(chunk({ content: "Half" }, "error")), "outage"],
  ["openai", 200, sse(chunk({ content: "Half" }, "content_filter")), "refused"],
  ["openai", 200, sse({ error: { code: 402, message: "No credit" } }), "quota"],
  ["openai", 200, "data: {oops\n\n", "outage"],
  ["openai", 204, "", "outage"],
  ["anthropic", 200, "<html>", "outage"],
  ["anthropic", 200, sse(opening), "outage"],
  ["anthropic", 200, sse(opening, stop), "outage"],
  ["anthropic", 200, sse({ type: "error", error: { type: "overloaded_error", message: "Busy" } }), "outage"],
  ["anthropic", 200, sse(opening, full, stop), "truncated"],
])("%s: %i %j is %s", async (kind, status, body, fault) => {
  expect(await ask(kind, status, body)).toMatchObject({ fault });
});

test("cached tokens count as input, and usage that is not given is unknown", async () => {
  expect((await ask("anthropic", 200, sse(opening))).details.usage).toEqual({ inputTokens: 7, outputTokens: null });
  const reply = await ask("openai", 200, sse(chunk({ reasoning: "hm" }), chunk({ content: "Yes" }, "stop")));
  expect(reply).toEqual({ text: "Yes", usage: { inputTokens: null, outputTokens: null } });
});

test.each([
  ['{"error":"no such model"}', ": no such model"],
  ["no such\nmodel", ": no such model"],
  ["<html>Not Found</html>", "."],
])("the error body %j is put plainly", async (body, said) => {
  expect((await ask("openai", 404, body)).message).toBe(`odd/m rejected the request (404)${said}`);
});
