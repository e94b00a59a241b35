import type { LookupFunction } from "node:net";
import type { HostFacts, ProviderFacts } from "../ports.ts";

export interface Endpoint {
  kind: "openai" | "anthropic";
  url: string;
  key?: string;
  /** Decides which addresses the URL's host may stand for. */
  lookup?: LookupFunction;
}

export interface ProviderSettings extends HostFacts {
  /** A function, so that printing or serialising the settings cannot show a key. */
  endpoint(provider: string): Endpoint | undefined;
}

const KNOWN = new Map<string, { kind: Endpoint["kind"]; url: string; keyVariable?: string }>([
  ["openai", { kind: "openai", url: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" }],
  ["openrouter", { kind: "openai", url: "https://openrouter.ai/api/v1", keyVariable: "OPENROUTER_API_KEY" }],
  ["anthropic", { kind: "anthropic", url: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY" }],
  ["ollama", { kind: "openai", url: "http://127.0.0.1:11434/v1" }],
  ["llamacpp", { kind: "openai", url: "http://127.0.0.1:8080/v1" }],
]);

export const vendor = (name: string): Pick<Endpoint, "kind" | "url"> | undefined => KNOWN.get(name);

const PREFIX = "TURNKEEPER_PROVIDER_";
const VARIABLE = new RegExp(`^${PREFIX}([A-Z][A-Z0-9_]*)_(?:URL|KEY|KIND|CONTEXT|MAX_OUTPUT)$`);

type Env = NodeJS.ProcessEnv;

const read = (env: Env, variable: string) => env[variable]?.trim() || undefined;
const variableOf = (provider: string, field: string) => `${PREFIX}${provider.toUpperCase()}_${field}`;

/** Errors name the variable and never repeat its value, which may be a key put in the wrong place. */
export function readProviders(env: Env): ProviderSettings {
  const providers = new Map<string, ProviderFacts>();
  const endpoints = new Map<string, Endpoint>();
  for (const name of new Set([...KNOWN.keys(), ...namedProviders(env)])) {
    const endpoint = readEndpoint(env, name);
    const contextTokens = readTokens(env, variableOf(name, "CONTEXT"));
    const maxOutputTokens = readTokens(env, variableOf(name, "MAX_OUTPUT"));
    if (!endpoint) continue;
    endpoints.set(name, endpoint);
    providers.set(name, { ...(contextTokens && { contextTokens }), ...(maxOutputTokens && { maxOutputTokens }) });
  }
  const defaultRoute = readRoute(env, providers);
  return { providers, ...(defaultRoute && { defaultRoute }), endpoint: (name) => endpoints.get(name) };
}

function namedProviders(env: Env): string[] {
  return Object.keys(env)
    .filter((variable) => variable.startsWith(PREFIX) && read(env, variable))
    .map((variable) => {
      const name = VARIABLE.exec(variable)?.[1];
      if (name) return name.toLowerCase();
      throw new Error(
        `${variable} is not a setting: use ${PREFIX}<NAME>_URL, _KEY, _KIND, _CONTEXT or _MAX_OUTPUT, in capitals`,
      );
    })
    .sort();
}

function readEndpoint(env: Env, name: string): Endpoint | undefined {
  const known = KNOWN.get(name);
  const ownUrl = readUrl(env, variableOf(name, "URL"));
  const url = ownUrl ?? known?.url;
  if (!url) throw new Error(`${variableOf(name, "URL")} is needed to set up the provider "${name}"`);

  const kind = read(env, variableOf(name, "KIND")) ?? known?.kind ?? "openai";
  if (kind !== "openai" && kind !== "anthropic") {
    throw new Error(`${variableOf(name, "KIND")} must be "openai" or "anthropic"`);
  }

  // A vendor's own variable is meant for that vendor, so it does not follow a changed URL.
  const ambient = url === known?.url ? known.keyVariable : undefined;
  const key = readKey(env, variableOf(name, "KEY")) ?? (ambient && readKey(env, ambient));
  if (known?.keyVariable && !key && !ownUrl) return undefined;
  return { kind, url, key };
}

function readUrl(env: Env, variable: string): string | undefined {
  const value = read(env, variable);
  if (!value) return undefined;
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) throw new Error(`${variable} must be an http or https URL`);
  if (url.username || url.password || url.search || url.hash) {
    throw new Error(`${variable} must not hold a user, a password, a query or a fragment`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function readKey(env: Env, variable: string): string | undefined {
  const key = read(env, variable);
  if (key && !/^[!-~]+$/.test(key)) throw new Error(`${variable} must be printable ASCII with no spaces`);
  return key;
}

function readTokens(env: Env, variable: string): number | undefined {
  const value = read(env, variable);
  if (!value) return undefined;
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new Error(`${variable} must be a whole number of tokens, above zero`);
  return Number(value);
}

function readRoute(env: Env, providers: HostFacts["providers"]): HostFacts["defaultRoute"] {
  const value = read(env, "TURNKEEPER_MODEL");
  if (!value) return undefined;
  const [, provider, model] = /^([^/\s]+)\/(\S.*)$/.exec(value) ?? [];
  if (!provider || !model) throw new Error("TURNKEEPER_MODEL must be provider/model, such as ollama/qwen3:8b");
  if (providers.has(provider)) return { provider, model };
  const keyVariable = KNOWN.get(provider)?.keyVariable;
  const remedy = keyVariable
    ? `set ${keyVariable}`
    : `use one of ${[...providers.keys()].join(", ")}, or set ${PREFIX}<NAME>_URL`;
  throw new Error(`TURNKEEPER_MODEL names a provider that is not set up: ${remedy}`);
}
