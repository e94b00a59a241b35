import { z } from "zod";
import { ChildError, type ChildReply, type ChildRequest, type Usage } from "../ports.ts";
import { Answer } from "./answer.ts";
import type { Connection } from "./connection.ts";
import { describeFailure, Failure, scrub } from "./failure.ts";
import type { Endpoint } from "./settings.ts";
import { openStream } from "./wire.ts";

const refusalChunk = z.object({ choices: z.tuple([z.object({ delta: z.object({ refusal: z.string().min(1) }) })]) });
const openingChunk = z.object({
  message: z.object({
    usage: z.object({
      input_tokens: z.number(),
      cache_creation_input_tokens: z.number().nullish(),
      cache_read_input_tokens: z.number().nullish(),
    }),
  }),
});

/** Makes one streamed call and reads it to its end. Rejects only with a ChildError. */
export async function call(endpoint: Endpoint, request: ChildRequest, connection: Connection): Promise<ChildReply> {
  const answer = new Answer(request.schema !== undefined, (text) => {
    try {
      if (!connection.signal.aborted) request.onText?.(text);
    } catch {
      // A listener's fault is not the provider's, and must not cost an answer already paid for.
    }
  });
  let usage: Usage | undefined;
  let finish: { unified: string; raw: string | undefined } | undefined;
  let refusal = "";

  try {
    const { stream } = await openStream(endpoint, request, connection.fetchWith(endpoint.lookup));
    for await (const part of stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "text-delta" && !refusal) answer.push(part.delta);
      if (part.type === "raw") {
        // The SDK passes a refusal off as text, and tells of usage only if the stream gets to its end.
        refusal += refusalChunk.safeParse(part.rawValue).data?.choices[0].delta.refusal ?? "";
        usage ??= openingUsage(part.rawValue);
      }
      if (part.type === "finish") {
        finish = part.finishReason;
        const { inputTokens, outputTokens } = part.usage;
        usage = { inputTokens: inputTokens.total ?? null, outputTokens: outputTokens.total ?? null };
      }
    }
    connection.signal.throwIfAborted();
    if (refusal || finish?.unified === "content-filter") throw new Failure("refused", "refused to answer", refusal);
    if (!finish?.raw || finish.raw === "error") throw new Failure("outage", "broke off its answer");
    if (finish.unified === "length" || finish.raw === "model_length") {
      throw new Failure("truncated", "ran out of tokens before the answer was whole");
    }
    const text = answer.end();
    if (!text) throw new Failure("empty", "gave no answer, or only reasoning");
    return { text, usage: usage ?? { inputTokens: null, outputTokens: null } };
  } catch (error) {
    const known = usage && { usage };
    if (connection.signal.aborted) throw new ChildError("aborted", "The call was cancelled.", known);
    const { fault, message, said, retryAfterMs } = describeFailure(error);
    const words = scrub(said, endpoint.key);
    // No `cause`: the SDK's errors hold the prompt, and whatever the provider echoed.
    throw new ChildError(fault, `${request.provider}/${request.model} ${message}${words ? `: ${words}` : "."}`, {
      ...known,
      ...(retryAfterMs !== undefined && { retryAfterMs }),
    });
  }
}

function openingUsage(chunk: unknown): Usage | undefined {
  const usage = openingChunk.safeParse(chunk).data?.message.usage;
  if (!usage) return undefined;
  const cached = (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { inputTokens: usage.input_tokens + cached, outputTokens: null };
}
