import { inspect } from "node:util";
import { expect, test } from "vitest";
import { readProviders } from "./settings.ts";

const P = "TURNKEEPER_PROVIDER_";

test("only the local servers are set up at first, and empty variables change nothing", () => {
  const settings = readProviders({ TURNKEEPER_MODEL: "", OPENAI_API_KEY: " ", [`${P}BOX_URL`]: "" });
  expect([...settings.providers.keys()]).toEqual(["ollama", "llamacpp"]);
  expect(settings.endpoint("ollama")).toEqual({ kind: "openai", url: "http://127.0.0.1:11434/v1" });
  expect(settings.defaultRoute).toBeUndefined();
});

test.each(["openai", "openrouter", "anthropic"])("%s's own key sets it up, with no default route", (name) => {
  const settings = readProviders({ [`${name.toUpperCase()}_API_KEY`]: "secret" });
  expect(settings.endpoint(name)).toMatchObject({ key: "secret", url: expect.stringContaining(name) });
  expect(settings.defaultRoute).toBeUndefined();
});

test("a model's name may hold slashes", () => {
  const { defaultRoute } = readProviders({ OPENROUTER_API_KEY: "k", TURNKEEPER_MODEL: "openrouter/qwen/qwen3:free" });
  expect(defaultRoute).toEqual({ provider: "openrouter", model: "qwen/qwen3:free" });
});

test("a vendor's key does not follow a changed URL", () => {
  const env = { OPENAI_API_KEY: "ambient", [`${P}OPENAI_URL`]: "http://proxy.test/v1/" };
  expect(readProviders(env).endpoint("openai")).toEqual({ kind: "openai", url: "http://proxy.test/v1" });
  expect(readProviders({ ...env, [`${P}OPENAI_KEY`]: "own" }).endpoint("openai")?.key).toBe("own");
});

test("a provider can be added, and its key cannot be printed", () => {
  const settings = readProviders({
    [`${P}MY_BOX_URL`]: "http://box.test/v1",
    [`${P}MY_BOX_KEY`]: "hunter2",
    [`${P}MY_BOX_KIND`]: "anthropic",
    [`${P}MY_BOX_CONTEXT`]: "32000",
    [`${P}MY_BOX_MAX_OUTPUT`]: "2000",
  });
  expect(settings.endpoint("my_box")).toEqual({ kind: "anthropic", url: "http://box.test/v1", key: "hunter2" });
  expect(settings.providers.get("my_box")).toEqual({ contextTokens: 32000, maxOutputTokens: 2000 });
  expect(JSON.stringify(settings) + inspect(settings, { depth: null, showHidden: true })).not.toContain("hunter2");
});

test.each([
  ["TURNKEEPER_MODEL", "hunter2"],
  ["TURNKEEPER_MODEL", "ollama/"],
  ["TURNKEEPER_MODEL", "hunter2/m"],
  ["TURNKEEPER_MODEL", "openai/m", "OPENAI_API_KEY"],
  ["OPENAI_API_KEY", "hunter2\nmore"],
  [`${P}BOX_KEY`, "hunter2", `${P}BOX_URL`],
  [`${P}BOX_URL`, "hunter2"],
  [`${P}BOX_URL`, "ftp://box.test"],
  [`${P}BOX_URL`, "http://me:hunter2@box.test"],
  [`${P}BOX_URL`, "http://box.test?key=hunter2"],
  [`${P}OLLAMA_KIND`, "hunter2"],
  [`${P}OLLAMA_CONTEXT`, "8k"],
  [`${P}OLLAMA_MAX_OUTPUT`, "0"],
  [`${P}OLLAMA_TOKEN`, "hunter2"],
])("%s=%j is refused by name, without its value", (variable, value, named = variable) => {
  const read = () => readProviders({ [variable]: value });
  expect(read).toThrow(named);
  expect(read).not.toThrow("hunter2");
});
