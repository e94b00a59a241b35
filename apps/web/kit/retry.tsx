import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess } from "../api/access.ts";
import { Action } from "./actions.tsx";

/** It does not wait for the ruling, which can take minutes. */
export function RetryTurn({ id, turn_id }: { id: string; turn_id: string }) {
  const { client } = useAccess();
  return (
    <Action done="It will be ruled on afresh." run={() => client.submit(endpoints.retryTurn, { id, turn_id, wait: 0 })}>
      Retry
    </Action>
  );
}
