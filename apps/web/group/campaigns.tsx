import { Group, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useRead } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Rows, Section } from "../kit/marks.tsx";
import { CampaignRow } from "./campaign-row.tsx";
import { MoveCampaign } from "./move-campaign.tsx";

/** One group's, or with no `group` the whole server's, which the operator can move between groups. */
export function Campaigns({ group }: { group?: string }) {
  const [page, setPage] = useState<{ group?: string; after?: string }>({ group });
  const groups = useRead(endpoints.listGroups, {}, { enabled: !group }).data?.groups ?? [];
  // Any owner can rename their group after another.
  const options = (group ? [] : groups).map(({ group_id, name }) => ({
    value: group_id,
    label: `${name} (${group_id.slice(0, 8)})`,
  }));
  return (
    <Section title="Campaigns">
      {options.length > 0 && (
        <NativeSelect
          aria-label="Show one group"
          maw={280}
          data={[{ value: "", label: "All groups" }, ...options]}
          onChange={({ target }) => setPage({ group: target.value || undefined })}
        />
      )}
      <Loaded query={useRead(endpoints.listCampaigns, { query: { ...page, limit: 50 } }, { paged: true })}>
        {({ campaigns, next }) => (
          <>
            <Rows items={campaigns.toSorted((a, b) => b.updated_at.localeCompare(a.updated_at))} empty="None yet.">
              {(campaign) => (
                <CampaignRow key={campaign.id} campaign={campaign}>
                  {options.length > 0 && <MoveCampaign campaign={campaign} groups={options} />}
                </CampaignRow>
              )}
            </Rows>
            {(page.after || next) && (
              <Group>
                {page.after && <Action run={async () => setPage({ group: page.group })}>First page</Action>}
                {next && <Action run={async () => setPage({ ...page, after: next })}>Next page</Action>}
              </Group>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
