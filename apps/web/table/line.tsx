/** What wants a seat's attention: who is waiting, rolls that were asked for, and new whispers. */
import { Button, Group, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import { askedText, standingText } from "../../../lib/telling/turn.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";
import { Chip, Faint, Note } from "../kit/marks.tsx";
import { type Known, useQueue } from "./known.ts";

interface LineProps {
  seat: string | undefined;
  /** False for a GM who is only seeing as this seat. */
  acts: boolean;
  known: Known;
}

function NewWhispers({ seat }: { seat: string }) {
  const { id, key } = useAccess();
  const whispers = useRead(endpoints.listSecrets, { id }).data?.whispers ?? [];
  const [read, setRead] = useLocalStorage({
    key: `whispers:${key}:${id}:${seat}`,
    defaultValue: 0,
    getInitialValueInEffect: false,
  });
  const next = whispers[read];
  return (
    next && (
      <Note tone="sealed" role="alert" title="A whisper, for you alone">
        <Group justify="space-between" gap="xs">
          {rowText(next.opened)}
          <Button size="compact-xs" variant="default" onClick={() => setRead(read + 1)}>
            Put it in my notes
          </Button>
        </Group>
      </Note>
    )
  );
}

export function Line({ seat, acts, known }: LineProps) {
  const { client, id } = useAccess();
  const { paused = false, turns = [], roll_requests = [] } = useQueue().data ?? {};
  const waiting = turns.filter(({ status }) => status !== "ADJUDICATING");
  const inRound = waiting.filter(({ waiting_for }) => waiting_for === "round");
  const absent = useRead(endpoints.getSettings, { id }, { enabled: inRound.length > 0 }).data?.absent ?? [];
  const silent = known.seats.filter(
    (one) => !absent.includes(one.seat) && !inRound.some((turn) => turn.seat === one.seat),
  );
  return (
    <>
      {paused && (
        <Note role="status" title="The scene is paused">
          Nobody is told who paused it. Anyone can resume when the table is ready.
        </Note>
      )}
      {seat && <NewWhispers seat={seat} />}
      {roll_requests.map((request) => (
        <Note key={request.id} role="status">
          <Group justify="space-between" gap="xs">
            {request.seat === seat ? "The GM asks you" : `Waiting for ${known.seatName(request.seat) ?? "a player"}`} to
            roll {askedText(request)}.
            {acts && request.seat === seat && (
              <Action
                variant="filled"
                run={(turn_id) => client.submit(endpoints.roll, { id, body: { turn_id, answers: request.id } })}
              >
                Roll {request.dice}
              </Action>
            )}
          </Group>
        </Note>
      ))}
      {waiting.length > 0 && (
        <section aria-label="Waiting turns">
          {waiting.map((turn) => (
            <Group key={turn.turn_id} gap="xs" py={2}>
              <Text size="sm" flex="1 1 12rem" lineClamp={1}>
                <b>{known.seatName(turn.seat ?? "") ?? "A player"}:</b> {turn.declaration}
              </Text>
              <Chip>{turn.place ? `Number ${turn.place} in line.` : standingText(turn)}</Chip>
              {acts && turn.seat === seat && (
                <Action
                  size="compact-xs"
                  run={() => client.call(endpoints.withdrawTurn, { id, turn_id: turn.turn_id })}
                >
                  Withdraw
                </Action>
              )}
            </Group>
          ))}
          {inRound.length > 0 && silent.length > 0 && (
            <Faint>
              Yet to speak this round: {silent.map((one) => known.seatName(one.seat) ?? "a player").join(", ")}.
            </Faint>
          )}
        </section>
      )}
    </>
  );
}
