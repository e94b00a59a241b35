import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export const MODERN = { pin: "2026-07-28" };

/** The official MCP client, with `api`'s token. The mode "legacy" starts with `initialize`. */
export async function connect(api, mode = MODERN) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: `Bearer ${api.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${api.url}/mcp`), { requestInit }));
  const raw = (name, args = {}) => client.callTool({ name, arguments: args });
  return {
    client,
    raw,
    tools: async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool])),
    text: async (name, args) => (await raw(name, args)).content[0].text,
    /** A result's JSON, with `isError` beside it if it is one. */
    async call(name, args = {}) {
      const { content, isError } = await raw(name, args);
      return { ...JSON.parse(content[0].text), ...(isError && { isError }) };
    },
  };
}
