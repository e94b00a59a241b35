import { Group, Title } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { standingText } from "../../../lib/telling/turn.ts";
import { useAccess } from "../api/access.ts";
import { requireAsSent } from "../api/resend.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Faint, Row, Rows, Section } from "../kit/marks.tsx";
import { InPlay } from "../table/archived.tsx";
import { useKnown, useQueue } from "../table/known.ts";
import type { Logged } from "../table/live.ts";
import { Turn } from "../table/turn.tsx";
import { HeldTurn } from "./held.tsx";
import { Narration, useOutcome } from "./outcome.tsx";

const LATEST = 4;

export function Narrate({ title, about, submit }: { title: string; about: string; submit: string }) {
  const { client, id } = useAccess();
  const outcome = useOutcome();
  return (
    <InPlay>
      <Section title={title} about={about}>
        <Form
          submit={submit}
          done="Committed."
          run={async ({ text, data, turnId }) => {
            const narration = text("narration");
            if (!narration && outcome.isEmpty) throw new Error("Write something, or add a change.");
            const body = { turn_id: turnId, declaration: "/narrate", narration, delta: outcome.deltaOf(data) };
            requireAsSent(await client.call(endpoints.playTurn, { id, body }), narration);
            outcome.clear();
          }}
        >
          <Narration label="What does the table hear?" />
          {outcome.changes}
        </Form>
      </Section>
    </InPlay>
  );
}

export function Play({ turns }: { turns: Logged[] }) {
  const { client, id } = useAccess();
  const known = useKnown(undefined, turns.slice(-LATEST));
  return (
    <>
      <InPlay>
        <Title order={2}>Waiting for you</Title>
        <Loaded query={useQueue()}>
          {(queue) => {
            const [held, inLine] = [
              queue.turns.filter(({ status }) => status === "HELD"),
              queue.turns.filter(({ status }) => status !== "HELD"),
            ];
            return (
              <>
                {held.length === 0 && <Faint>No turn is held.</Faint>}
                {/* A turn goes back in line while the team drafts it, and what the GM has typed must be there after. */}
                {queue.turns.map((turn) => (
                  <div key={turn.turn_id} hidden={turn.status !== "HELD"}>
                    <HeldTurn turn={turn} known={known} />
                  </div>
                ))}
                {inLine.length > 0 && (
                  <Section title="In line">
                    <Rows items={inLine} empty="">
                      {(turn) => (
                        <Row
                          key={turn.turn_id}
                          about={standingText(turn)}
                          actions={
                            <Action run={() => client.call(endpoints.withdrawTurn, { id, turn_id: turn.turn_id })}>
                              Withdraw
                            </Action>
                          }
                        >
                          <b>{known.seatName(turn.seat ?? "") ?? "The table"}:</b> {turn.declaration}
                        </Row>
                      )}
                    </Rows>
                    {inLine.some(({ waiting_for }) => waiting_for === "round") && (
                      <Group>
                        <Action run={() => client.call(endpoints.playRound, { id })}>Play the round now</Action>
                      </Group>
                    )}
                  </Section>
                )}
              </>
            );
          }}
        </Loaded>
      </InPlay>
      <Narrate
        title="Narrate"
        about="Unprompted, with any changes, rolls or requests for a roll."
        submit="Tell the table"
      />
      <Section title="Lately">
        <div className="rows">
          {turns
            .slice(-LATEST)
            .reverse()
            .map((turn) => (
              <Turn key={turn.seq} turn={turn} known={known} undone={false} />
            ))}
        </div>
      </Section>
    </>
  );
}
