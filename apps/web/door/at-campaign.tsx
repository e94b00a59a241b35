import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { isRefusal } from "../api/cache.ts";
import { accessFor, ownersIn } from "../api/session.ts";
import { Loaded } from "../kit/loaded.tsx";

async function groupHolding(id: string, owners: Grant[]): Promise<string | null> {
  for (const owner of owners) {
    try {
      return (await accessFor(owner).client.call(endpoints.getCampaign, { id })).group;
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return null;
}

interface AtCampaignProps {
  grants: Grant[];
  id: string;
  children: (grants: Grant[]) => ReactNode;
}

/** An owner's grant names no campaign, so the server is asked whose this one is, and that group's grant is placed at it. */
export function AtCampaign({ grants, id, children }: AtCampaignProps) {
  const owners = ownersIn(grants);
  const holding = useQuery({
    queryKey: ["group holding", id, owners.map(({ key }) => key)],
    queryFn: () => groupHolding(id, owners),
    initialData: owners.length === 0 ? null : undefined,
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={holding}>
      {(group) =>
        children(grants.map((grant) => (group && grant.group === group ? { ...grant, campaign: id } : grant)))
      }
    </Loaded>
  );
}
