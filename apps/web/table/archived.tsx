import type { ReactNode } from "react";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AS_OWNER, accessFor, grantAt } from "../api/session.ts";
import { ArchiveButton } from "../kit/archive.tsx";
import { Note, Row } from "../kit/marks.tsx";
import { useCampaign } from "./known.ts";

/** What changes the game, and so has no place in an archived campaign. */
export const InPlay = ({ children }: { children: ReactNode }) => useCampaign().data?.archived_at === null && children;

export function Archived({ grants }: { grants: Grant[] }) {
  const campaign = useCampaign().data;
  if (!campaign?.archived_at) return null;
  const owner = grantAt(grants, campaign.id, ...AS_OWNER);
  return (
    <Note role="status" title="This campaign is archived">
      <Row actions={owner && <ArchiveButton client={accessFor(owner).client} campaign={campaign} />}>
        It can be read, checked and exported, but not played.{!owner && " Its owner can bring it back."}
      </Row>
    </Note>
  );
}
