import { Group, NativeSelect } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { cache } from "../api/cache.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Failure, Rows, Section } from "../kit/marks.tsx";
import { CampaignRow } from "./campaign-row.tsx";

/** One group's, or with no `group` the whole server's, which the operator can move between groups. */
export function Campaigns({ group }: { group?: string }) {
  const { client } = useAccess();
  const [page, setPage] = useState<{ group?: string; after?: string }>({ group });
  const groups = useRead(endpoints.listGroups, {}, { enabled: !group }).data?.groups ?? [];
  const options = group ? [] : groups.map(({ group_id, name }) => ({ value: group_id, label: name }));
  const move = useMutation({
    mutationFn: ({ id, group }: { id: string; group: string }) =>
      client.call(endpoints.moveCampaign, { id, body: { group: group || null } }),
    onSettled: () => cache.invalidateQueries(),
  });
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
      <Failure error={move.error} />
      <Loaded query={useRead(endpoints.listCampaigns, { query: { ...page, limit: 50 } }, { paged: true })}>
        {({ campaigns, next }) => (
          <>
            <Rows items={campaigns.toSorted((a, b) => b.updated_at.localeCompare(a.updated_at))} empty="None yet.">
              {(campaign) => (
                <CampaignRow key={campaign.id} campaign={campaign}>
                  {options.length > 0 && (
                    <NativeSelect
                      size="xs"
                      w={150}
                      aria-label={`Group of ${campaign.title}`}
                      value={campaign.group ?? ""}
                      data={[{ value: "", label: "No group" }, ...options]}
                      onChange={({ target }) => move.mutate({ id: campaign.id, group: target.value })}
                    />
                  )}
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
