import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * A loopback endpoint that keeps what it is sent. `answer` gives a status or `[status, headers]`, or "hang" to leave
 * the request open, or "endless" for a 200 whose body never ends. It can be replaced at any time.
 */
export async function startReceiver(answer = (_request) => 204) {
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { path: incoming.url, headers: incoming.headers, body, at: Date.now(), open: true, response };
    response.on("close", () => Object.assign(request, { open: false }));
    receiver.requests.push(request);
    const [status, headers] = [receiver.answer(request)].flat();
    if (status === "endless") response.write("and so on");
    else if (status !== "hang") response.writeHead(status, headers).end("RESPONSE-BODY");
  });
  server.on("connection", () => receiver.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}`,
    answer,
    requests: [],
    connections: 0,
    /** The events' numbers, in the order in which they came. */
    seqs: () => receiver.requests.map(({ body }) => JSON.parse(body).data.event_seq),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}
