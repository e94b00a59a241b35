/** A campaign's event stream, followed across dropped connections. */
import { createParser, type EventSourceMessage } from "eventsource-parser";
import * as z from "zod";
import { isPassing, UnexpectedAnswerError } from "./errors.ts";
import { Checkpoint, LoggedTransaction } from "./shapes.ts";
import { type Connection, type Exchange, pause, readReply, send } from "./transport.ts";

const TableEvent = z.discriminatedUnion("type", [
  LoggedTransaction.extend({ type: z.literal("turn_committed") }),
  Checkpoint.extend({ type: z.literal("checkpoint_saved") }),
  z.object({ type: z.literal("narration"), turn_id: z.string(), text: z.string() }),
  z.object({ type: z.literal("narration_withdrawn"), turn_id: z.string() }),
  z.object({ type: z.literal("stirred") }),
  z.object({ type: z.literal("paused") }),
  z.object({ type: z.literal("resumed") }),
]);
/** Give an `event_id` as `after` to carry on from that event. Live narration has none. */
export type TableEvent = z.infer<typeof TableEvent> & { event_id?: string };

const KNOWN = new Set<string | undefined>(TableEvent.options.map(({ shape }) => shape.type.value));

export interface EventOptions extends Pick<Exchange, "signal" | "onWait"> {
  /** The id of the last event already seen, or "0" for them all. The default is to start from now. */
  after?: string;
  /** Also give `stirred`, when the queue or the seats may have changed. */
  hints?: boolean;
  /** Called on each connection, once it is certain that no later event will be missed. */
  onOpen?: () => void;
}

const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 5000;
/** The server sends a comment every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 45_000;

async function* textOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  // Cancelling a stream that has already failed rejects with that same failure.
  const hangUp = () => reader.cancel().catch(() => {});
  try {
    for (;;) {
      const timer = setTimeout(hangUp, SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(timer));
      if (done) return;
      yield value;
    }
  } finally {
    await hangUp();
  }
}

/** Ends when `signal` aborts, and throws if the server refuses. Kinds of event that it does not know are passed over. */
export async function* followEvents(
  connection: Connection,
  path: string,
  { after, signal, onOpen, onWait }: EventOptions,
): AsyncGenerator<TableEvent> {
  let last = after;
  let opened = false;
  for (let ms = FIRST_RETRY_MS; !signal?.aborted; ms = Math.min(ms * 2, SLOWEST_RETRY_MS)) {
    try {
      const headers: Record<string, string> = last === undefined ? {} : { "last-event-id": last };
      const exchange = { method: "GET", path, headers, repeatable: !opened, signal };
      const response = await send(connection, exchange, async (answer) => answer);
      if (!response.headers.get("content-type")?.startsWith("text/event-stream")) {
        await response.body?.cancel();
        throw new UnexpectedAnswerError(response.url, response.status, "not an event stream");
      }
      const messages: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (message) => messages.push(message) });
      let greeting: string | undefined = "";
      for await (const text of textOf(response)) {
        if (greeting !== undefined) greeting += text;
        if (greeting?.includes("\n\n")) {
          // A stream starts with a bare id, which the parser would drop for having no data.
          last = /^id: ?(\d+)\n\n/.exec(greeting)?.[1] ?? last;
          greeting = undefined;
          opened = true;
          ms = FIRST_RETRY_MS;
          onOpen?.();
        }
        parser.feed(text);
        for (const { id, event, data } of messages.splice(0)) {
          last = id ?? last;
          if (KNOWN.has(event)) yield { ...readReply(TableEvent, { response, text: data }), event_id: id };
        }
      }
    } catch (error) {
      if (signal?.aborted) return;
      // A stream that is cut fails with a TypeError.
      if (!opened || !(isPassing(error) || error instanceof TypeError)) throw error;
    }
    onWait?.("RETRYING");
    await pause(ms, signal).catch(() => {});
  }
}
