/** A loopback stand-in for OpenAI-compatible servers and Anthropic: their streams, their errors and their refusals. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export type Kind = "openai" | "anthropic";

export interface ProviderRequest {
  kind: Kind;
  model: string;
  /** Empty if there is no system message. */
  system: string;
  prompt: string;
  schemaName: string | undefined;
  schema: Record<string, unknown> | undefined;
  body: Record<string, unknown>;
}

export interface Reply {
  text?: string;
  json?: unknown;
  reasoning?: string;
  /** Before the first byte. */
  delayMs?: number;
  /** Between pieces. */
  chunkMs?: number;
  /** The stream stops before the piece with this text in it, until the promise settles. */
  holdAt?: [text: string, until: Promise<unknown>];
  finish?: "length" | "refusal";
  /** Drops the connection after this many characters of the text. */
  cutAfter?: number;
  /** Sends the text, if there is any, and then stays open until the client leaves. */
  hang?: true;
  /** 500 if only `error` is given. With 200, the error comes inside the stream, after the text. */
  status?: number;
  error?: string;
  code?: string;
  /** In seconds. */
  retryAfter?: number | string;
}

export type Script = (request: ProviderRequest) => string | Reply | Promise<string | Reply>;
export type Provider = Awaited<ReturnType<typeof startProvider>>;

const PATHS = new Map<string | undefined, Kind>([
  ["/v1/chat/completions", "openai"],
  ["/v1/messages", "anthropic"],
]);

export async function startProvider() {
  const key = `loop-${randomBytes(16).toString("hex")}`;
  const requests: ProviderRequest[] = [];
  const open = new Set<ServerResponse>();
  let script: Script = () => "Done.";

  async function serve(kind: Kind, incoming: IncomingMessage, response: ServerResponse, signal: AbortSignal) {
    const request = readRequest(kind, await json(incoming));
    requests.push(request);
    const { authorization, "x-api-key": apiKey, "anthropic-version": version } = incoming.headers;
    const given = kind === "openai" ? authorization?.replace(/^Bearer /, "") : apiKey;
    if (given !== key)
      return fail(kind, response, { status: 401, error: `Incorrect API key provided: ${given ?? ""}` });
    const error = kind === "openai" ? openaiObjection(request) : anthropicObjection(request, version);
    if (error) return fail(kind, response, { status: 400, error });

    const scripted = await script(request);
    const reply = typeof scripted === "string" ? { text: scripted } : scripted;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { signal });
    if (reply.status !== 200 && (reply.status || reply.error)) return fail(kind, response, reply);
    await stream(request, reply, response, signal);
  }

  const server = createServer((incoming, response) => {
    const left = new AbortController();
    const close = () => {
      open.delete(response);
      left.abort();
    };
    open.add(response);
    response.once("finish", close).once("close", close);
    const kind = incoming.method === "POST" ? PATHS.get(incoming.url) : undefined;
    if (!kind) return fail("openai", response, { status: 404, error: "No such route" });
    serve(kind, incoming, response, left.signal).catch((error) => {
      if (left.signal.aborted || response.headersSent) response.destroy();
      else fail(kind, response, { status: 500, error: `The stand-in failed: ${error}` });
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 2048 }), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("The stand-in has no port");
  const url = `http://127.0.0.1:${address.port}/v1`;

  return {
    url,
    key,
    requests,
    open: () => open.size,
    respond(fn: Script) {
      script = fn;
    },
    env: (kind: Kind = "openai"): Record<string, string> => ({
      TURNKEEPER_MODEL: "loop/stand-in",
      TURNKEEPER_PROVIDER_LOOP_URL: url,
      TURNKEEPER_PROVIDER_LOOP_KEY: key,
      TURNKEEPER_PROVIDER_LOOP_KIND: kind,
    }),
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const record = (value: unknown) => (isRecord(value) ? value : {});
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const messagesOf = (body: Record<string, unknown>) => list(body.messages).map(record);

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return list(content)
    .map((part) => record(part).text)
    .join("");
}

function readRequest(kind: Kind, sent: unknown): ProviderRequest {
  const body = record(sent);
  const said = (role: string) =>
    messagesOf(body)
      .filter((message) => message.role === role)
      .map((message) => textOf(message.content))
      .join("");
  const format = record(
    kind === "openai" ? record(body.response_format).json_schema : record(body.output_config).format,
  );
  return {
    kind,
    model: String(body.model),
    system: kind === "openai" ? said("system") : textOf(body.system),
    prompt: said("user"),
    schemaName: typeof format.name === "string" ? format.name : undefined,
    schema: isRecord(format.schema) ? format.schema : undefined,
    body,
  };
}

function openaiObjection({ body, schema, schemaName }: ProviderRequest): string | undefined {
  if (body.stream !== true) return "The stand-in only streams";
  if (messagesOf(body).some(({ role }, at) => role === "system" && at > 0)) return "System message must be first";
  if (!body.response_format) return undefined;
  if (!schema || record(record(body.response_format).json_schema).strict !== true) return "The schema must be strict";
  if (!/^[\w-]{1,64}$/.test(schemaName ?? "")) return "Invalid schema name";
  return schemaObjection(schema, [...BANNED, "allOf"]);
}

function anthropicObjection({ body, schema }: ProviderRequest, version: unknown): string | undefined {
  if (!version) return "anthropic-version: header is required";
  if (body.stream !== true) return "The stand-in only streams";
  if (!Number.isInteger(body.max_tokens)) return "max_tokens: Field required";
  if ("temperature" in body) return "temperature is not supported by this model";
  if (messagesOf(body).some(({ role }) => role === "system")) return "System message must be first, in `system`";
  const blocks = [body.system, ...messagesOf(body).map(({ content }) => content)].flatMap(list).map(record);
  if (blocks.some(({ text }) => typeof text === "string" && !text.trim())) return "Text blocks must not be blank";
  if (blocks.filter((block) => block.cache_control).length > 4) return "At most 4 blocks may have cache_control";
  if (!schema) return undefined;
  if (recurses(schema, schema, [])) return "Invalid schema: recursion is not supported";
  return schemaObjection(schema, [...BANNED, ...BOUNDS]);
}

const BANNED = ["patternProperties", "propertyNames", "not", "if", "then", "else", "oneOf", "dependentRequired"];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"];

function subschemas(node: Record<string, unknown>) {
  const named = [node.properties, node.$defs, node.definitions].flatMap((map) => Object.values(record(map)));
  return [...named, node.items, node.prefixItems, node.anyOf, node.allOf].flat().filter(isRecord);
}

function schemaObjection(root: Record<string, unknown>, banned: string[]): string | undefined {
  if (root.type !== "object" || root.anyOf) return "Invalid schema: the root must be an object";
  const nodes = [root];
  for (const node of nodes) {
    const keyword = banned.find((word) => word in node);
    if (keyword) return `Invalid schema: '${keyword}' is not permitted`;
    if ([node.type].flat().includes("object") || node.properties) {
      if (node.additionalProperties !== false) return "Invalid schema: 'additionalProperties' must be false";
      const optional = Object.keys(record(node.properties)).find((name) => !list(node.required).includes(name));
      if (optional) return `Invalid schema: '${optional}' must be required`;
    }
    nodes.push(...subschemas(node));
  }
  return undefined;
}

function recurses(root: Record<string, unknown>, node: Record<string, unknown>, path: unknown[]): boolean {
  if (path.includes(node)) return true;
  const next = subschemas(node);
  if (typeof node.$ref === "string") {
    const steps = node.$ref.split("/").slice(1);
    next.push(steps.reduce((at, step) => record(at[step]), root));
  }
  return next.some((child) => recurses(root, child, [...path, node]));
}

const ERROR_TYPES = new Map([
  [400, "invalid_request_error"],
  [401, "authentication_error"],
  [403, "permission_error"],
  [404, "not_found_error"],
  [429, "rate_limit_error"],
  [529, "overloaded_error"],
]);

function errorBody(kind: Kind, { status = 500, error: message = "Something went wrong", code }: Reply) {
  const type = code ?? ERROR_TYPES.get(status) ?? "api_error";
  return kind === "openai"
    ? { error: { message, type, param: null, code: code ?? null } }
    : { type: "error", error: { type, message } };
}

function fail(kind: Kind, response: ServerResponse, reply: Reply): void {
  if (reply.retryAfter !== undefined) response.setHeader("retry-after", reply.retryAfter);
  response.writeHead(reply.status ?? 500, { "content-type": "application/json" });
  response.end(JSON.stringify(errorBody(kind, reply)));
}

const tokens = (text: string) => Math.ceil(text.length / 4);
const pieces = (text: string) => text.match(/.{1,6}/gsu) ?? [];

async function stream(request: ProviderRequest, reply: Reply, response: ServerResponse, signal: AbortSignal) {
  const whole = reply.text ?? (reply.json === undefined ? "" : JSON.stringify(reply.json));
  const reasoning = reply.reasoning ?? "";
  const usage = { input: tokens(request.system + request.prompt), output: tokens(reasoning + whole) };
  const events = request.kind === "openai" ? openaiEvents : anthropicEvents;
  const { answer, ending } = events(request, reply, pieces(reasoning), pieces(whole.slice(0, reply.cutAfter)), usage);
  const frame = (event: Event) => {
    const name = typeof event !== "string" && event.type ? `event: ${event.type}\n` : "";
    return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  };

  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of answer) {
    if (reply.holdAt && frame(event).includes(reply.holdAt[0])) await reply.holdAt[1];
    response.write(frame(event));
    if (reply.chunkMs) await sleep(reply.chunkMs, undefined, { signal });
  }
  if (reply.hang) return;
  if (reply.cutAfter !== undefined) response.write(":\n\n", () => response.destroy());
  else response.end((reply.error ? [errorBody(request.kind, reply)] : ending).map(frame).join(""));
}

type Event = Record<string, unknown> | string;
type Events = (
  request: ProviderRequest,
  reply: Reply,
  thoughts: string[],
  words: string[],
  usage: { input: number; output: number },
) => { answer: Event[]; ending: Event[] };

const openaiEvents: Events = ({ model, body }, { finish }, thoughts, words, { input, output }) => {
  const head = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model };
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason }],
  });
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const refusal = words.length ? words : ["I can't help with that."];
  return {
    answer: [
      chunk({ role: "assistant", content: "" }),
      ...thoughts.map((piece) => chunk({ reasoning_content: piece })),
      ...(finish === "refusal"
        ? refusal.map((piece) => chunk({ refusal: piece }))
        : words.map((piece) => chunk({ content: piece }))),
    ],
    ending: [
      chunk({}, finish === "length" ? "length" : "stop"),
      ...(record(body.stream_options).include_usage ? [{ ...head, choices: [], usage }] : []),
      "[DONE]",
    ],
  };
};

const anthropicEvents: Events = ({ model }, { finish }, thoughts, words, { input, output }) => {
  const block = (index: number, type: "thinking" | "text", parts: string[]) => [
    { type: "content_block_start", index, content_block: { type, [type]: "" } },
    ...parts.map((piece) => ({ type: "content_block_delta", index, delta: { type: `${type}_delta`, [type]: piece } })),
  ];
  const index = thoughts.length ? 1 : 0;
  const usage = { input_tokens: input, output_tokens: 1 };
  const stop_reason = finish === "length" ? "max_tokens" : (finish ?? "end_turn");
  return {
    answer: [
      {
        type: "message_start",
        message: { id: "msg_1", type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "ping" },
      ...(index ? [...block(0, "thinking", thoughts), { type: "content_block_stop", index: 0 }] : []),
      ...block(index, "text", words),
    ],
    ending: [
      { type: "content_block_stop", index },
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: output } },
      { type: "message_stop" },
    ],
  };
};
