/** Setting a campaign up, and saving it. */
import * as z from "zod";
import { ADJUDICATORS } from "../../../lib/campaign/settings.ts";
import { AnyJson } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { CampaignsQuery, NewCampaign, NewExport, NewToken } from "../../../lib/client/shapes.ts";
import { ADDS, ADDS_ONCE, READS, tool } from "./tool.ts";

export const keepingTools = [
  tool({
    name: "save_checkpoint",
    description: "Mark this point, so that the GM can fork from it. Every committed turn is safe without one.",
    uses: [endpoints.saveCheckpoint],
    input: z.strictObject({}),
    annotations: ADDS,
    run: (_, api, at) => api.call(endpoints.saveCheckpoint, at),
  }),
  tool({
    name: "export_campaign",
    description:
      "Make a zip of the campaign. Give the user its download_url, a path on this server that needs their token and " +
      "lasts a day. A slow export gives a location to poll instead. The audience `gm` includes every secret.",
    uses: [endpoints.exportCampaign],
    input: NewExport,
    annotations: ADDS,
    async run(body, api, at) {
      const job = await api.start(endpoints.exportCampaign, { ...at, body });
      return "result" in job ? job.result : { status: "QUEUED", location: job.location };
    },
  }),
  tool({
    name: "add_seat",
    description:
      "Make a seat for somebody who plays through this chat, bound to the id of their `character`. A ruling can quote " +
      "only words that come from a seat. Look in read_state's `seats` first.",
    uses: [endpoints.createToken, endpoints.revokeToken],
    input: NewToken.pick({ name: true, character: true }),
    annotations: ADDS,
    async run(args, api, at) {
      const body = { role: "player", ...args } as const;
      const { seat, token_id } = await api.call(endpoints.createToken, { ...at, body });
      // A seat comes with a token, which has no place in a transcript.
      await api.call(endpoints.revokeToken, { ...at, token_id });
      return { seat, ...args };
    },
  }),
  tool({
    name: "set_adjudicator",
    description:
      "Choose who rules on players' declarations, if the user asks: `gm` holds each for you, `team` is the server's " +
      "models, and `oracle` is dice and tables.",
    uses: [endpoints.changeSettings],
    input: z.strictObject({ adjudicator: z.enum(ADJUDICATORS) }),
    annotations: { ...ADDS_ONCE, destructiveHint: true },
    run: (body, api, at) => api.call(endpoints.changeSettings, { ...at, body }),
  }),
  tool({
    name: "list_campaigns",
    description: "List the campaigns. Other tools take one's `id` as `campaign`. For more, send `next` as `after`.",
    uses: [endpoints.listCampaigns],
    input: z.strictObject(CampaignsQuery.shape),
    annotations: READS,
    acrossCampaigns: true,
    run: (query, api) => api.call(endpoints.listCampaigns, { query }),
  }),
  tool({
    name: "create_campaign",
    description: "Start a campaign. To rule on its turns yourself, make the adjudicator `gm`.",
    uses: [endpoints.createCampaign],
    // The delta's schema is long, so the model is shown it once.
    input: NewCampaign.safeExtend({
      genesis: AnyJson.optional().meta({
        type: "object",
        description: "The starting state, as submit_ruling's delta.",
      }),
    }),
    annotations: ADDS,
    acrossCampaigns: true,
    run: (body, api) => api.call(endpoints.createCampaign, { body }),
  }),
];
