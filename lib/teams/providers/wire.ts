import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ChildRequest } from "../ports.ts";
import type { Endpoint } from "./settings.ts";

type Model = ReturnType<ReturnType<typeof createAnthropic>>;
type Options = Parameters<Model["doStream"]>[0];
type Message = Options["prompt"][number];
type Parts = Extract<Message, { role: "user" }>["content"];

/** Anthropic demands a limit. The SDK lowers this one for a model that it knows to allow less. */
const ANTHROPIC_MAX_TOKENS = 8192;

/**
 * Sends the request in its provider's dialect. It calls the SDK's model directly: retries, and the logging of errors
 * and warnings (which hold prompts), all live in `streamText` above it.
 */
export function openStream(
  endpoint: Endpoint,
  request: ChildRequest,
  send: typeof fetch,
): ReturnType<Model["doStream"]> {
  const { schema, system, prompt } = request;
  const options = (content: Parts): Options => {
    const user: Message = { role: "user", content };
    return {
      prompt: system.trim() ? [{ role: "system", content: system }, user] : [user],
      // OpenAI allows only these characters in a name, and 64 of them.
      responseFormat: schema && {
        type: "json",
        name: schema.name.replace(/[^\w-]/g, "_").slice(0, 64),
        schema: schema.json,
      },
      includeRawChunks: true,
    };
  };

  if (endpoint.kind === "anthropic") {
    // Left undefined, the key would be taken from ANTHROPIC_API_KEY, whatever the URL.
    const provider = createAnthropic({ baseURL: endpoint.url, apiKey: endpoint.key ?? "", fetch: send });
    return provider(request.model).doStream({
      ...options(cachedParts(prompt)),
      maxOutputTokens: request.maxTokens ?? ANTHROPIC_MAX_TOKENS,
      // Otherwise a model that the SDK does not know gets a forced tool. The SDK drops the keywords Anthropic refuses.
      providerOptions: { anthropic: { structuredOutputMode: "outputFormat" } },
    });
  }

  // OpenAI's reasoning models refuse `max_tokens`, and other servers may ignore its successor.
  const isOpenAI = request.provider === "openai" || new URL(endpoint.url).hostname === "api.openai.com";
  const provider = createOpenAICompatible({
    name: "compatible",
    baseURL: endpoint.url,
    apiKey: endpoint.key,
    fetch: send,
    includeUsage: true,
    supportsStructuredOutputs: true,
    transformRequestBody: isOpenAI
      ? ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens })
      : undefined,
  });
  return provider(request.model).doStream({
    ...options([{ type: "text", text: prompt.stable + prompt.rest }]),
    maxOutputTokens: request.maxTokens,
  });
}

function cachedParts({ stable, rest }: ChildRequest["prompt"]): Parts {
  // Anthropic refuses a block that is blank.
  if (!stable.trim()) return [{ type: "text", text: stable + rest }];
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  if (!rest.trim()) return [{ type: "text", text: stable + rest, providerOptions }];
  return [
    { type: "text", text: stable, providerOptions },
    { type: "text", text: rest },
  ];
}
