import { NavLink } from "@mantine/core";
import { useMemo } from "react";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AccessContext, useAccess } from "../api/access.ts";
import { AS_GM, accessFor, grantAt } from "../api/session.ts";
import { AuditLog } from "../kit/audit-log.tsx";
import { Chip } from "../kit/marks.tsx";
import { NotYours, Page } from "../kit/page.tsx";
import { Tabbed } from "../kit/tabbed.tsx";
import { Archived } from "../table/archived.tsx";
import { useCampaign, useQueue } from "../table/known.ts";
import { useLive } from "../table/live.ts";
import { Connection, PauseButton } from "../table/table-page.tsx";
import { Books } from "./books.tsx";
import { Characters } from "./characters.tsx";
import { History } from "./history.tsx";
import { Outlets } from "./outlets.tsx";
import { Play } from "./play.tsx";
import { Runs } from "./runs.tsx";
import { Seats } from "./seats.tsx";
import { Secrets } from "./secrets.tsx";
import { Settings } from "./settings.tsx";

function Screen({ grants, tab }: { grants: Grant[]; tab: string }) {
  const { id, client } = useAccess();
  const { turns = [], connected } = useLive();
  const title = useCampaign().data?.title ?? "Turnkeeper";
  const held = useQueue().data?.turns.filter(({ status }) => status === "HELD").length ?? 0;
  const tabs = [
    {
      path: "play",
      label: "Play",
      panel: <Play turns={turns} />,
      keep: true,
      badge: held > 0 && <Chip tone="accent">{held} held</Chip>,
    },
    { path: "secrets", label: "Secrets", panel: <Secrets />, keep: true },
    { path: "characters", label: "Characters", panel: <Characters />, keep: true },
    { path: "books", label: "Books and primer", panel: <Books />, keep: true },
    { path: "history", label: "History", panel: <History turns={turns} title={title} /> },
    { path: "runs", label: "Team Runs", panel: <Runs /> },
    { path: "seats", label: "Seats and invites", panel: <Seats /> },
    { path: "settings", label: "Settings", panel: <Settings /> },
    { path: "outlets", label: "Discord and webhooks", panel: <Outlets /> },
    { path: "audit", label: "Audit log", panel: <AuditLog campaign={id} /> },
  ];
  const tools = (
    <>
      <Connection connected={connected} />
      <PauseButton client={client} />
    </>
  );
  return (
    <Page title={title} grants={grants} id={id} tools={tools}>
      <Tabbed
        label="The GM's screen"
        base={`/screen/${id}`}
        tab={tab}
        tabs={tabs}
        links={<NavLink href={`#/table/${id}/*`} label="See as a player" />}
      >
        <Archived grants={grants} />
      </Tabbed>
    </Page>
  );
}

export default function ScreenPage({
  grants,
  id,
  tab = "play",
}: {
  grants: Grant[];
  id: string;
  tab: string | undefined;
}) {
  const key = grantAt(grants, id, ...AS_GM)?.key;
  const access = useMemo(() => key && { ...accessFor({ key }), id }, [key, id]);
  if (!access) return <NotYours grants={grants} />;
  return (
    <AccessContext value={access}>
      <Screen grants={grants} tab={tab} />
    </AccessContext>
  );
}
