/** The other tests prove little unless the stand-in can refuse. */
import { afterAll, describe, expect, test } from "vitest";
import { type Kind, startProvider } from "../../../test/support/provider.ts";

const provider = await startProvider();
afterAll(provider.stop);

const user = { role: "user", content: "Hello" };
const closed = (a: object) => ({ type: "object", properties: { a }, required: ["a"], additionalProperties: false });

async function post(kind: Kind, body: object, headers: object = { "anthropic-version": "2023-06-01" }) {
  const response = await fetch(`${provider.url}/${kind === "openai" ? "chat/completions" : "messages"}`, {
    method: "POST",
    headers: { authorization: `Bearer ${provider.key}`, "x-api-key": provider.key, ...headers },
    body: JSON.stringify({ model: "m", stream: true, max_tokens: 9, messages: [user], ...body }),
  });
  return `${response.status} ${await response.text()}`;
}

describe.each(["openai", "anthropic"] as const)("as %s", (kind) => {
  const withSchema = (schema: object) =>
    kind === "openai"
      ? { response_format: { type: "json_schema", json_schema: { name: "n", strict: true, schema } } }
      : { output_config: { format: { type: "json_schema", schema } } };

  test.each([
    [{ type: "array" }, "root"],
    [closed({ type: "object" }), "additionalProperties"],
    [{ ...closed({ type: "string" }), required: [] }, "required"],
    [closed({ type: "array", items: { not: {} } }), "'not'"],
  ])("refuses the schema %j", async (schema, why) => {
    expect(await post(kind, withSchema(schema))).toMatch(new RegExp(`^400 .*${why}`));
  });

  test.each([{ type: "number", minimum: 1 }, { type: "string", maxLength: 3 }, { $ref: "#" }])(
    "only Anthropic refuses %j",
    async (field) => {
      expect(await post(kind, withSchema(closed(field)))).toMatch(kind === "openai" ? /^200/ : /^400 .*Invalid schema/);
    },
  );

  test("refuses a late system message, and echoes a wrong key", async () => {
    expect(await post(kind, { messages: [user, { role: "system", content: "x" }] })).toMatch(/^400 .*must be first/);
    expect(await post(kind, {}, { authorization: "Bearer wrong", "x-api-key": "wrong" })).toMatch(/^401 .*wrong/);
  });
});

test("as Anthropic, it has demands of its own", async () => {
  const marks = (length: number) => ({
    system: Array.from({ length }, () => ({ type: "text", text: "x", cache_control: { type: "ephemeral" } })),
  });
  expect(await post("anthropic", marks(4))).toMatch(/^200/);
  expect(await post("anthropic", marks(5))).toMatch(/^400 .*cache_control/);
  expect(await post("anthropic", {}, {})).toMatch(/^400 .*anthropic-version/);
  expect(await post("anthropic", { max_tokens: undefined })).toMatch(/^400 .*max_tokens/);
  expect(await post("anthropic", { temperature: 0.5 })).toMatch(/^400 .*temperature/);
  expect(await post("anthropic", { system: [{ type: "text", text: " " }] })).toMatch(/^400 .*blank/);
});
