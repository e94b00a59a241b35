/** What the player has sent is kept in the browser, with its turn id, until the server has said how it ended. */
import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { hasCode } from "../../../lib/client/errors.ts";
import type { TurnState } from "../../../lib/client/shapes.ts";
import { rollFrom } from "../../../lib/telling/turn.ts";
import { useAccess } from "../api/access.ts";
import { isRefusal } from "../api/cache.ts";
import { Faint, Note, whyNot } from "../kit/marks.tsx";

export interface Sent {
  turn_id: string;
  text: string;
  /** From here on it is only asked after. Sending a turn again that has failed would try it again. */
  accepted?: true;
}

function send(client: Client, id: string, { turn_id, text }: Sent) {
  const [, dice] = text.match(/^\/roll\s+(.+)/s) ?? [];
  return dice
    ? client.submit(endpoints.roll, { id, wait: 0, body: { turn_id, ...rollFrom(dice.trim()) } })
    : client.submit(endpoints.playTurn, { id, wait: 0, body: { turn_id, declaration: text } });
}

interface SendingProps {
  sent: Sent;
  onAccepted(): void;
  onEnded(): void;
  onEdit(): void;
}

export function Sending({ sent, onAccepted, onEnded, onEdit }: SendingProps) {
  const { client, id, key } = useAccess();
  const { data, error, failureReason } = useQuery<Pick<TurnState, "problem"> & { status: string }>({
    queryKey: [id, endpoints.getTurn.path, key, sent.turn_id, sent.accepted],
    queryFn: async () =>
      sent.accepted ? client.call(endpoints.getTurn, { id, turn_id: sent.turn_id }) : send(client, id, sent),
    retry: (_, failure) => !isRefusal(failure),
    retryDelay: (count) => Math.min(500 * 2 ** count, 4000),
    enabled: ({ state }) => !isRefusal(state.error),
    refetchInterval: 5000,
  });
  const committed = data?.status === "COMMITTED" || data?.status === "IDEMPOTENT_REPLAY";
  useEffect(() => {
    if (committed) onEnded();
    // The composer is about to go. Left here, the words would be sent unasked when the campaign came back.
    else if (hasCode(error, "archived")) onEdit();
    else if (data && !sent.accepted) onAccepted();
  });
  const problem = error?.message ?? data?.problem?.detail;
  if (!problem)
    return (
      !sent.accepted &&
      failureReason && (
        <Note role="status" title="Not sent yet, and still trying">
          {sent.text}
          <Faint>{whyNot(failureReason)}</Faint>
        </Note>
      )
    );
  return (
    <Note tone="bad" role="alert" title="Not played">
      {data?.status === "CANCELLED" ? "It was withdrawn." : problem}
      <Group gap="xs" mt={6}>
        <Button size="compact-xs" variant="default" onClick={onEdit}>
          Edit my words
        </Button>
        <Button size="compact-xs" variant="default" onClick={onEnded}>
          Dismiss
        </Button>
      </Group>
    </Note>
  );
}
