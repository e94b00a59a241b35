import { ChildError, type ChildReply, type ChildRequest, type Host } from "../ports.ts";
import { Connection } from "./connection.ts";
import type { ProviderSettings } from "./settings.ts";

export function makeHost(settings: ProviderSettings): Host {
  const { providers, defaultRoute } = settings;
  return {
    providers,
    ...(defaultRoute && { defaultRoute }),
    async start(request) {
      const connection = new Connection();
      const result = answer(settings, request, connection);
      // Handled here as well, because a caller that disposes of a child need not read its result.
      const settled = result.catch(() => {});
      return {
        result,
        async dispose() {
          await connection.close();
          await settled;
        },
      };
    },
  };
}

async function answer(settings: ProviderSettings, request: ChildRequest, connection: Connection): Promise<ChildReply> {
  const endpoint = settings.endpoint(request.provider);
  if (!endpoint) throw new ChildError("no_route", `The provider "${request.provider}" is not set up.`);
  const maxTokens = request.maxTokens ?? settings.providers.get(request.provider)?.maxOutputTokens;
  try {
    // The SDK is slow to load, and a server with no model never needs it.
    const { call } = await import("./call.ts");
    return await call(endpoint, { ...request, maxTokens }, connection);
  } finally {
    await connection.close();
  }
}
