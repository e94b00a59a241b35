import { readFileSync } from "node:fs";
import { McpServer, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";
import { field, isObject, type Json } from "../../../lib/campaign/json.ts";
import { AnyJson, readShape } from "../../../lib/campaign/shapes.ts";
import type { Client } from "../../../lib/client/client.ts";
import type { Services } from "../../../lib/server/services.ts";
import type { Catalog } from "../../../lib/teams/catalog/compiled.ts";
import type { Caller } from "../caller.ts";
import { jsonSchemaOf } from "../json-schema.ts";
import { keepingTools } from "./keeping.ts";
import { legionTools } from "./legion.ts";
import { playingTools } from "./playing.ts";
import { readingTools } from "./reading.ts";
import { resultOf } from "./results.ts";
import { AdjudicatorsDelta, rulingTools } from "./ruling.ts";
import { mayUse, type Tool } from "./tool.ts";

/** Well within the minute after which MCP clients usually give up. */
const WAIT_SECONDS = 25;

const NEEDS_CAMPAIGN = "must be a campaign's id, from list_campaigns";
const CampaignId = z.string(NEEDS_CAMPAIGN).min(1, NEEDS_CAMPAIGN).describe("Its id, from list_campaigns.");

const packaged = (path: string) => readFileSync(new URL(path, import.meta.resolve("turnkeeper/package.json")), "utf8");

/** Shows a shape and checks nothing. The tool does that, so that every refusal has a code. */
function shownOnly(shape: z.ZodObject): StandardSchemaWithJSON<Json> {
  let made: Record<string, unknown> | undefined;
  const schema = () => (made ??= jsonSchemaOf(shape, "input", AdjudicatorsDelta));
  return {
    "~standard": {
      version: 1,
      vendor: "turnkeeper",
      validate: (value) => ({ value: AnyJson.parse(value) }),
      jsonSchema: { input: schema, output: schema },
    },
  };
}

function runTool(tool: Tool, given: Json, api: Client, { campaignId }: Caller) {
  if (campaignId || tool.acrossCampaigns) return tool.run(given, api, { id: campaignId ?? "", wait: WAIT_SECONDS });
  const id = readShape(CampaignId, field(given, "campaign"), "campaign");
  const { campaign, ...rest } = isObject(given) ? given : {};
  return tool.run(rest, api, { id, wait: WAIT_SECONDS });
}

const offerOf = (tool: Tool) => ({
  tool,
  plain: shownOnly(tool.input),
  withCampaign: shownOnly(tool.input.safeExtend({ campaign: CampaignId })),
});

/** Gives a maker of servers, each for one request, with the tools that its caller may use. */
export function mcpServers({ teams, log }: Services): (caller: Caller, catalog: Catalog, api: Client) => McpServer {
  const { version } = z.object({ version: z.string() }).parse(JSON.parse(packaged("package.json")));
  const instructions = packaged("skills/turnkeeper/SKILL.md").replace(/^---.*?\n---\s*/s, "");
  const ours = [...readingTools, ...playingTools, ...rulingTools, ...keepingTools].map(offerOf);
  const { toolName } = teams.catalog.config;
  if (
    [...ours.map(({ tool }) => tool), ...legionTools(teams.catalog)].filter(({ name }) => name === toolName).length > 1
  )
    throw new Error(`The teams config's toolName, "${toolName}", is another MCP tool's name. Choose another.`);
  const byCatalog = new WeakMap<Catalog, typeof ours>();

  return (caller, catalog, api) => {
    const offers = byCatalog.get(catalog) ?? [...ours, ...legionTools(catalog).map(offerOf)];
    byCatalog.set(catalog, offers);
    const server = new McpServer(
      { name: "turnkeeper", version },
      { instructions, capabilities: { tools: { listChanged: false } } },
    );
    for (const { tool, plain, withCampaign } of offers.filter((offer) => mayUse(caller.role, offer.tool))) {
      const { name, description, annotations } = tool;
      const inputSchema = caller.campaignId || tool.acrossCampaigns ? plain : withCampaign;
      server.registerTool(name, { description, annotations, inputSchema }, (given) =>
        resultOf(() => runTool(tool, given, api, caller), log),
      );
    }
    return server;
  };
}
