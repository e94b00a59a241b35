import type { CallToolResult } from "@modelcontextprotocol/server";
import { canonical, type Writable } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { reasonOf } from "../../../lib/campaign/shapes.ts";
import { ApiError } from "../../../lib/client/errors.ts";
import { clip } from "../../../lib/dm/context.ts";
import type { Log } from "../../../lib/flow/log.ts";

/** Enough for the longest prompt that the server can be set to write. */
const MAX_LENGTH = 80_000;
const CUT = `This was cut at ${MAX_LENGTH} characters. Ask for less, with a smaller limit or one record, or use search.`;
const FAULT = { code: "internal_error", detail: "The server met a fault of its own, and has logged it." };

function contentOf(value: Writable): CallToolResult["content"] {
  const whole = typeof value === "string" ? value : canonical(value);
  return (whole.length > MAX_LENGTH ? [clip(whole, MAX_LENGTH), CUT] : [whole]).map((text) => ({ type: "text", text }));
}

/** A refusal is a result and not a protocol error, so that the model reads it and can mend its call. */
export async function resultOf(run: () => Promise<Writable>, log: Log): Promise<CallToolResult> {
  try {
    return { content: contentOf(await run()) };
  } catch (error) {
    const reason = error instanceof ApiError ? error.problem : error instanceof Refusal ? reasonOf(error) : undefined;
    if (!reason) log.error({ err: error }, "an MCP tool failed");
    const { code, detail } = reason ?? FAULT;
    return { isError: true, content: contentOf({ code, detail }) };
  }
}
