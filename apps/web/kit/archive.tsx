import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { Action } from "./actions.tsx";

export const ArchiveButton = ({ client, campaign: { id, archived_at } }: { client: Client; campaign: Campaign }) => (
  <Action run={() => client.call(archived_at ? endpoints.unarchiveCampaign : endpoints.archiveCampaign, { id })}>
    {archived_at ? "Bring it back" : "Archive"}
  </Action>
);
