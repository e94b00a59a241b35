import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import type { LookupFunction } from "node:net";

/** Far more than any answer, with its reasoning. A server that never stops must not fill this one's memory. */
const MAX_BYTES = 32 * 1024 * 1024;

/**
 * One call's own socket, offered to the SDK as a `fetch`. The global one cannot say when its socket has closed, and
 * gives up after five silent minutes, which a busy local model can take. This one follows no redirect.
 */
export class Connection {
  readonly #abort = new AbortController();
  #closed: Promise<void> = Promise.resolve();

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  readonly fetchWith =
    (lookup?: LookupFunction): typeof fetch =>
    (input, init) =>
      new Promise((resolve, reject) => {
        this.signal.throwIfAborted();
        const url = new URL(String(input));
        const request = (url.protocol === "https:" ? https : http)(url, {
          method: init?.method,
          // An empty header stands for a key that is not set.
          headers: Object.fromEntries([...new Headers(init?.headers)].filter(([, value]) => value)),
          // A pooled socket can have gone stale, and there is no retry to cover for it.
          agent: false,
          lookup,
          signal: this.signal,
        });
        this.#closed = new Promise((closed) => request.once("close", closed));
        request.on("error", reject);
        request.once("close", () => reject(new Error("the connection closed")));
        request.once("response", (message) => {
          try {
            resolve(toResponse(message));
          } catch (error) {
            reject(error);
          }
        });
        request.end(init?.body);
      });

  close(): Promise<void> {
    this.#abort.abort();
    return this.#closed;
  }
}

function toResponse(message: IncomingMessage): Response {
  const headers = new Headers();
  for (const [name, value] of Object.entries(message.headers)) if (typeof value === "string") headers.set(name, value);
  return new Response(toStream(message), { status: message.statusCode, headers });
}

/** Given the message itself, Node 20's Response throws an uncaught error if it is cancelled just as it ends. */
function toStream(message: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = message[Symbol.asyncIterator]();
  let size = 0;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      size += value.length;
      if (size > MAX_BYTES) throw new Error(`the answer passed ${MAX_BYTES} bytes`);
      controller.enqueue(value);
    },
  });
}
