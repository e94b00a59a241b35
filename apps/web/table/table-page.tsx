import { ActionIcon, Button, Drawer, Group, Stack } from "@mantine/core";
import { useDisclosure, useMediaQuery } from "@mantine/hooks";
import { BookOpen } from "lucide-react";
import { type MouseEvent, useMemo } from "react";
import { field } from "../../../lib/campaign/json.ts";
import { ENDED } from "../../../lib/campaign/rows.ts";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { sceneOf } from "../../../lib/telling/views.ts";
import { AccessContext, useAccess, useRead } from "../api/access.ts";
import { AS_ANYONE, AS_GM, accessFor, grantAt } from "../api/session.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded, Waiting } from "../kit/loaded.tsx";
import { Chip, Faint } from "../kit/marks.tsx";
import { NotYours, Page } from "../kit/page.tsx";
import { Record } from "../record/record.tsx";
import { Archived, InPlay } from "./archived.tsx";
import { ChooseCharacter } from "./choose.tsx";
import { Composer } from "./composer.tsx";
import { Feed } from "./feed.tsx";
import { useCampaign, useCommand, useKnown, useQueue } from "./known.ts";
import { Line } from "./line.tsx";
import { useLive } from "./live.ts";

export function PauseButton({ client }: { client: Client }) {
  const { id } = useAccess();
  const paused = useQueue().data?.paused;
  return (
    <InPlay>
      <Action
        h={34}
        flex="none"
        variant={paused ? "filled" : "default"}
        run={() => client.call(paused ? endpoints.resume : endpoints.pause, { id })}
      >
        {paused ? "Resume" : "Pause"}
      </Action>
    </InPlay>
  );
}

export const Connection = ({ connected }: { connected: boolean }) => (
  <div role="status">{!connected && <Chip tone="bad">Reconnecting…</Chip>}</div>
);

/** The buttons above the composer go once they are used. A tap is left alone, or a phone's keyboard would spring up. */
function backToComposer({ detail, currentTarget }: MouseEvent): void {
  if (detail === 0) currentTarget.querySelector("textarea")?.focus();
}

function Table({ grants, grant, seat }: { grants: Grant[]; grant: Grant; seat: string | undefined }) {
  const { id } = useAccess();
  const live = useLive();
  const campaign = useCampaign();
  const seats = useRead(endpoints.listSeats, { id });
  const character = seats.data?.seats.find((one) => one.seat === seat)?.character ?? undefined;
  const known = useKnown(character, live.turns);
  const status = useCommand("status").data;
  const isWide = useMediaQuery("(min-width: 62em)", false, { getInitialValueInEffect: false });
  const [recordOpen, record] = useDisclosure();
  const [skipped, { open: skip }] = useDisclosure();
  const acts = grant.role === "player" && !campaign.data?.archived_at;
  const isGm = AS_GM.some((role) => role === grant.role);

  const tools = (
    <>
      <Connection connected={live.connected} />
      {grant.role !== "spectator" && <PauseButton client={accessFor(grant).client} />}
      {!isWide && (
        <ActionIcon variant="default" size="lg" aria-label="Sheet and record" onClick={record.open}>
          <BookOpen size={18} />
        </ActionIcon>
      )}
    </>
  );
  const table = (
    <div className="table">
      <main className="stage">
        <div className="eyebrow scene">{status && sceneOf(status.content, known)}</div>
        {live.turns ? (
          <Feed
            turns={live.turns}
            telling={live.telling}
            earlier={live.earlier}
            known={known}
            ended={field(status?.content, "phase") === ENDED}
          />
        ) : (
          <Waiting />
        )}
        <div className="hand scrolls">
          <Stack className="column" gap="xs" onClick={backToComposer}>
            <Archived grants={grants} />
            <InPlay>
              <Line seat={seat} acts={acts} known={known} />
            </InPlay>
            {acts && seat ? (
              <Composer seat={seat} name={character && known.nameOf(character)} />
            ) : (
              grant.role !== "player" && (
                <Group justify="space-between">
                  <Faint>
                    {isGm
                      ? `You are seeing the table as ${known.seatName(seat ?? "") ?? "everyone"} sees it.`
                      : "You are watching."}
                  </Faint>
                  {isGm && (
                    <Button component="a" href={`#/screen/${id}`} size="xs">
                      Go to the GM's screen
                    </Button>
                  )}
                </Group>
              )
            )}
          </Stack>
        </div>
      </main>
      {isWide ? (
        <aside className="record scrolls" aria-label="The record">
          <Record known={known} />
        </aside>
      ) : (
        <Drawer opened={recordOpen} onClose={record.close} position="right" title="The record">
          <Record known={known} />
        </Drawer>
      )}
    </div>
  );
  return (
    <Page title={campaign.data?.title ?? "Turnkeeper"} grants={grants} id={id} tools={tools}>
      <Loaded query={seats}>
        {() => (
          <Loaded query={campaign}>
            {() => (acts && !character && !skipped ? <ChooseCharacter known={known} onSkip={skip} /> : table)}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

/** A GM reads this page as a spectator or as one seat, so it is safe on a shared screen. */
export function TablePage({ grants, id, seeAs }: { grants: Grant[]; id: string; seeAs: string | undefined }) {
  const grant = seeAs ? grantAt(grants, id, ...AS_GM) : grantAt(grants, id, ...AS_ANYONE);
  const key = grant?.key;
  const access = useMemo(() => key && { ...accessFor({ key }, seeAs ?? "*"), id }, [key, seeAs, id]);
  if (!grant || !access) return <NotYours grants={grants} />;
  return (
    <AccessContext value={access}>
      <Table grants={grants} grant={grant} seat={grant.seat ?? (seeAs === "*" ? undefined : seeAs)} />
    </AccessContext>
  );
}
