import { Button, Group, Stack, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useAccess } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";
import { ArchiveButton } from "../kit/archive.tsx";
import { ExportButton } from "../kit/export.tsx";
import { Chip, Row, ShownOnce, when } from "../kit/marks.tsx";
import { DeleteCampaign } from "./delete-campaign.tsx";

export function CampaignRow({ campaign, children }: { campaign: Campaign; children: ReactNode }) {
  const { client } = useAccess();
  const { id, title, turns, updated_at, archived_at } = campaign;
  const [url, setUrl] = useState<string>();
  const invite = async () => setUrl((await client.call(endpoints.createInvite, { id, body: { role: "gm" } })).url);
  return (
    <Stack component="article" aria-label={title} gap="xs">
      <Row about={`${counted(turns, "turn")}, last played ${when(updated_at)}`} actions={children}>
        <Group gap="xs">
          <Title order={3} dir="auto">
            {title}
          </Title>
          {archived_at && <Chip>archived</Chip>}
        </Group>
      </Row>
      <Group gap="xs">
        <Button component="a" href={`#/screen/${id}`} size="xs" variant="default">
          GM's screen
        </Button>
        <Button component="a" href={`#/table/${id}`} size="xs" variant="default">
          Table
        </Button>
        <Action run={invite}>Invite a GM</Action>
        <ExportButton id={id} title={title} audience="gm">
          Export
        </ExportButton>
        <ArchiveButton client={client} campaign={campaign} />
        <DeleteCampaign campaign={campaign} />
      </Group>
      {url && <ShownOnce label="The GM's invite link, for one use" value={url} />}
    </Stack>
  );
}
