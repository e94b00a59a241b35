import { startProvider } from "../test/support/provider.ts";
import { type Server, withServer } from "./server.ts";

const RULING = { reasoning: "", actions: [{ summary: "The wall is too slick.", minutes: 0, checks: [], effects: [] }] };

/** Lends a server whose model is a stand-in that takes `callMs` to answer. */
export async function withModel(
  callMs: number,
  use: (server: Server) => Promise<void>,
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const provider = await startProvider();
  provider.respond(({ schema }) => ({
    delayMs: callMs,
    ...(schema ? { json: RULING } : { text: "The stones are wet." }),
  }));
  await withServer(use, { ...provider.env(), ...env }).finally(provider.stop);
}
