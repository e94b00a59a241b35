import { Button, Group, Modal, Stack, Textarea } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import type * as z from "zod";
import { canonical } from "../../../lib/campaign/json.ts";
import { HELD } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Queue, Resolution } from "../../../lib/client/table-endpoints.ts";
import { previewLines } from "../../../lib/telling/preview.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Waiting } from "../kit/loaded.tsx";
import { Chip, Failure, Faint, Note } from "../kit/marks.tsx";
import { RetryTurn } from "../kit/retry.tsx";
import type { Known } from "../table/known.ts";
import { Changes, Die, Spoken } from "../table/turn.tsx";
import { Narration, useOutcome } from "./outcome.tsx";

type Held = z.infer<typeof Queue>["turns"][number];

/** It is read again whenever the head moves, since that is what the ruling will meet. */
function Preview({ turn_id, body, known }: { turn_id: string; body: Resolution; known: Known }) {
  const { data, error } = useRead(endpoints.previewTurn, { id: useAccess().id, turn_id, body });
  if (error) return <Failure error={error} />;
  if (!data) return <Waiting />;
  const { open, sealed } = previewLines(data, known);
  return (
    <Note tone="plain" role="status" title="If you commit this">
      <Stack gap={6} mt={4}>
        <Changes lines={open} />
        <Group gap={6}>
          {[...sealed.entries()].map(([place, line]) => (
            <Chip key={place} tone="sealed">
              {line}
            </Chip>
          ))}
        </Group>
        {open.length + sealed.length === 0 && <Faint>Nothing changes but the story.</Faint>}
      </Stack>
    </Note>
  );
}

function OwnRuling({ turn_id, known }: { turn_id: string; known: Known }) {
  const { client, id } = useAccess();
  const [previewed, setPreviewed] = useState<Resolution>();
  const outcome = useOutcome(() => setPreviewed(undefined));
  const resolutionOf = (data: FormData) => ({
    delta: outcome.deltaOf(data),
    narration: data.get("narration")?.toString().trim() || undefined,
  });
  const preview = (
    <Button
      variant="default"
      onClick={({ currentTarget: { form } }) =>
        form?.reportValidity() && setPreviewed(resolutionOf(new FormData(form)))
      }
    >
      Preview
    </Button>
  );
  return (
    <Form
      submit="Commit the ruling"
      keep
      beside={preview}
      onChange={() => setPreviewed(undefined)}
      run={({ data }) => client.submit(endpoints.resolveTurn, { id, turn_id, body: resolutionOf(data) })}
    >
      <Narration label="What happens?" />
      {outcome.changes}
      {previewed && <Preview turn_id={turn_id} body={previewed} known={known} />}
    </Form>
  );
}

function Draft({ turn: { turn_id, draft }, known }: { turn: Held; known: Known }) {
  const { client, id } = useAccess();
  return (
    <Form
      submit="Approve the draft"
      keep
      run={({ text }) =>
        client.submit(endpoints.resolveTurn, { id, turn_id, body: { narration: text("narration") ?? "" } })
      }
    >
      <Note tone="sealed" title="The team's reasoning">
        {draft?.reasoning}
      </Note>
      {[...(draft?.rolls ?? []).entries()].map(([place, roll]) => (
        <Die key={place} roll={roll} />
      ))}
      <Narration label="The team's narration, which you can edit" defaultValue={draft?.narration} />
      <Preview turn_id={turn_id} body={{}} known={known} />
    </Form>
  );
}

export function HeldTurn({ turn, known }: { turn: Held; known: Known }) {
  const { client, id } = useAccess();
  const { turn_id, draft, reason } = turn;
  const hasFailed = reason !== HELD.detail;
  const [own, { toggle }] = useDisclosure();
  const [rejecting, reject] = useDisclosure();
  return (
    <Stack component="article" className="card" gap="sm" aria-label={`Held: ${turn.declaration.slice(0, 80)}`}>
      <Spoken who={known.seatName(turn.seat ?? "")} words={turn.declaration} />
      {hasFailed && <Note tone="bad">{reason}</Note>}
      {/* Both stay, so that a look at one does not lose what was typed in the other. */}
      {draft && turn.status === "HELD" && (
        <div hidden={own}>
          <Draft key={canonical(draft)} turn={turn} known={known} />
        </div>
      )}
      <div hidden={Boolean(draft) && !own}>
        <OwnRuling turn_id={turn_id} known={known} />
      </div>
      <Group gap="xs">
        {hasFailed && <RetryTurn id={id} turn_id={turn_id} />}
        {draft && (
          <Button size="xs" variant="default" onClick={toggle}>
            {own ? "Back to the draft" : "Write my own ruling"}
          </Button>
        )}
        <Action run={() => client.call(endpoints.draftTurn, { id, turn_id })}>
          {draft ? "Draft it again" : "Have the team draft it"}
        </Action>
        <Button size="xs" variant="default" onClick={reject.open}>
          Reject…
        </Button>
      </Group>
      <Modal opened={rejecting} onClose={reject.close} title="Reject this turn" centered>
        <Form
          submit="Reject it"
          run={({ text }) => client.call(endpoints.rejectTurn, { id, turn_id, body: { reason: text("reason") } })}
        >
          <Textarea name="reason" label="Why? Its player reads this" maxLength={2000} data-autofocus />
        </Form>
      </Modal>
    </Stack>
  );
}
