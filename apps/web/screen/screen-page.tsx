import { NavLink, Stack } from "@mantine/core";
import { useMemo, useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AccessContext, useAccess, useRead } from "../api/access.ts";
import { accessFor, grantAt } from "../api/session.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Chip } from "../kit/marks.tsx";
import { NotYours, Page, Sheet } from "../kit/page.tsx";
import { useQueue } from "../table/known.ts";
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

const bringIntoView = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "center" });

function Screen({ grants, tab }: { grants: Grant[]; tab: string }) {
  const { id, client } = useAccess();
  const { turns = [], connected } = useLive();
  const title = useRead(endpoints.getCampaign, { id }).data?.title ?? "Turnkeeper";
  const held = useQueue().data?.turns.filter(({ status }) => status === "HELD").length ?? 0;
  const [seen, setSeen] = useState([tab]);
  if (!seen.includes(tab)) setSeen([...seen, tab]);
  const tabs = [
    { path: "play", label: "Play", panel: <Play turns={turns} />, keep: true },
    { path: "secrets", label: "Secrets", panel: <Secrets />, keep: true },
    { path: "characters", label: "Characters", panel: <Characters />, keep: true },
    { path: "books", label: "Books and primer", panel: <Books />, keep: true },
    { path: "history", label: "History", panel: <History turns={turns} title={title} /> },
    { path: "runs", label: "Team Runs", panel: <Runs /> },
    { path: "seats", label: "Seats and invites", panel: <Seats /> },
    { path: "settings", label: "Settings", panel: <Settings /> },
    { path: "outlets", label: "Discord and webhooks", panel: <Outlets /> },
  ];
  const tools = (
    <>
      <Connection connected={connected} />
      <PauseButton client={client} />
    </>
  );
  return (
    <Page title={title} grants={grants} id={id} tools={tools}>
      <div className="screen">
        <nav aria-label="The GM's screen">
          {tabs.map(({ path, label }) => (
            <NavLink
              key={path}
              href={`#/screen/${id}/${path}`}
              label={label}
              ref={path === tab ? bringIntoView : undefined}
              aria-current={path === tab ? "page" : undefined}
              rightSection={path === "play" && held > 0 && <Chip tone="accent">{held} held</Chip>}
            />
          ))}
          <NavLink href={`#/table/${id}/*`} label="See as a player" />
        </nav>
        <Sheet>
          {/* A half-written ruling, secret or primer must outlive a look at another tab. */}
          {tabs.map(
            ({ path, panel, keep }) =>
              (path === tab || (keep && seen.includes(path))) && (
                <Stack key={path} display={path === tab ? undefined : "none"}>
                  <Boundary what="This part of the screen">{panel}</Boundary>
                </Stack>
              ),
          )}
        </Sheet>
      </div>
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
  const key = grantAt(grants, id, "gm", "operator")?.key;
  const access = useMemo(() => key && { ...accessFor({ key }), id }, [key, id]);
  if (!access) return <NotYours grants={grants} />;
  return (
    <AccessContext value={access}>
      <Screen grants={grants} tab={tab} />
    </AccessContext>
  );
}
