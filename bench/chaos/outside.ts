/** What the product calls out to: a model provider and a webhook receiver, both on loopback. */
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { LOOPBACK } from "../../infra/address.ts";
import { startProvider } from "../../test/support/provider.ts";
import type { Defer } from "./cluster.ts";
import type { History } from "./history.ts";
import { listen } from "./proxy.ts";

export type Outside = Awaited<ReturnType<typeof startOutside>>;

const RULING = { reasoning: "", actions: [{ summary: "The moment passes.", minutes: 0, checks: [], effects: [] }] };
const Posted = z.object({
  data: z.object({ campaign: z.string(), event_seq: z.number(), transaction_hash: z.string() }),
});

export async function startOutside(history: History, defer: Defer) {
  const provider = await startProvider();
  defer(provider.stop);
  const model = { down: false };
  provider.respond(({ schema }) =>
    model.down ? { status: 503 } : { delayMs: 50, ...(schema ? { json: RULING } : { text: "The stones are wet." }) },
  );

  const receiver = createServer(async (request, response) => {
    // A sender that is killed leaves half a body.
    const { data } = Posted.safeParse(await json(request).catch(() => undefined)).data ?? {};
    const campaign = history.campaigns.find(({ id }) => id === data?.campaign);
    if (data) campaign?.posted?.push({ seq: data.event_seq, hash: data.transaction_hash });
    response.writeHead(data ? 204 : 400).end();
  });
  const host = `${LOOPBACK}:${await listen(receiver)}`;
  defer(() => receiver.close().closeAllConnections());
  return { model, webhookUrl: `http://${host}/`, env: { ...provider.env(), TURNKEEPER_ALLOWED_HOSTS: host } };
}
