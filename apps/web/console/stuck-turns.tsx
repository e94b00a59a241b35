import { endpoints } from "../../../lib/client/endpoints.ts";
import type { StuckTurn } from "../../../lib/client/operator-endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Faint, Row, Rows, Section, when } from "../kit/marks.tsx";
import { RetryTurn } from "../kit/retry.tsx";
import { ToScreen } from "./to-screen.tsx";

const STANDINGS: Partial<Record<StuckTurn["status"], string>> = { FAILED: "failed", HELD: "held" };

const keyOf = ({ campaign, turn_id }: StuckTurn): string => `${campaign} ${turn_id}`;

function Stuck({ turn }: { turn: StuckTurn }) {
  const { client } = useAccess();
  const { campaign: id, turn_id, status, cause, accepted_at } = turn;
  // A failed turn has ended already, so there is nothing to cancel.
  const hasEnded = status === "FAILED";
  const actions = (
    <>
      <RetryTurn id={id} turn_id={turn_id} />
      {!hasEnded && (
        <Action
          confirm="It will not be played, and its player is told that it was withdrawn."
          run={() => client.call(endpoints.withdrawTurn, { id, turn_id })}
        >
          Cancel the turn
        </Action>
      )}
    </>
  );
  return (
    <article aria-label={`A turn of ${turn.title}`}>
      <Row about={[when(accepted_at), `turn ${turn_id}`, cause].filter(Boolean).join(" · ")} actions={actions}>
        <ToScreen {...turn} tab={hasEnded ? "runs" : "play"} />{" "}
        <Chip tone={hasEnded ? "bad" : "accent"}>{STANDINGS[status] ?? "in line"}</Chip>
      </Row>
    </article>
  );
}

/** `failed` are the latest failures, which can be older than the day that the server counts as stuck. */
export const StuckTurns = ({ failed }: { failed: StuckTurn[] }) => (
  <Section title="Stuck and failed turns" about="Over a minute in line, or left without a ruling.">
    <Loaded query={useRead(endpoints.listStuckTurns, { query: { limit: 20 } }, { refetchInterval: () => 2000 })}>
      {({ turns, more }) => (
        <>
          <Rows items={[...new Map([...turns, ...failed].map((turn) => [keyOf(turn), turn])).values()]} empty="None.">
            {(turn) => <Stuck key={keyOf(turn)} turn={turn} />}
          </Rows>
          {more && <Faint>There are more. They come into view as these are dealt with.</Faint>}
        </>
      )}
    </Loaded>
  </Section>
);
