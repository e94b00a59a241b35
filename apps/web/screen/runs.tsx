import { Accordion, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Run } from "../../../lib/client/run-shapes.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Faint, Note, Row, Rows, Section, type Tone, when } from "../kit/marks.tsx";
import { RetryTurn } from "../kit/retry.tsx";
import { InPlay } from "../table/archived.tsx";
import { DurableRun } from "./durable-run.tsx";

const TONES: Record<string, Tone> = {
  completed: "good",
  succeeded: "good",
  failed: "bad",
  running: "accent",
  suspended: "accent",
  degraded: "accent",
};

const Status = ({ status }: { status: string }) => <Chip tone={TONES[status]}>{status}</Chip>;

const Verbatim = ({ label, text }: { label: string; text: string | undefined }) =>
  text && (
    <details>
      <summary>{label}</summary>
      <pre className="verbatim">{text}</pre>
    </details>
  );

function Child({ child }: { child: Run["children"][number] }) {
  const { stage, index, profile, route, status, startedAt, endedAt = Date.now(), usage, error } = child;
  const facts = [
    profile,
    route?.model,
    `${((endedAt - startedAt) / 1000).toFixed(1)} s`,
    usage && `${usage.inputTokens ?? "?"} tokens in, ${usage.outputTokens ?? "?"} out`,
  ];
  return (
    <Stack gap={4}>
      <Row about={facts.filter(Boolean).join(" · ")} actions={<Status status={status} />}>
        <b>{stage}</b> {index > 0 && `#${index + 1}`}
      </Row>
      {error && <Note tone="bad">{error.message}</Note>}
      <Verbatim label="Instructions" text={child.system} />
      <Verbatim label="Prompt" text={child.prompt} />
      <Verbatim label="Reply" text={child.reply} />
    </Stack>
  );
}

/** A failed turn has left the queue, so its runs are the only place where a GM meets it. */
function FailedTurn({ turn_id }: { turn_id: string }) {
  const { id } = useAccess();
  const turn = useRead(endpoints.getTurn, { id, turn_id }).data;
  return (
    turn?.status === "FAILED" && (
      <Note tone="bad" title="Its turn failed">
        <Row
          actions={
            <InPlay>
              <RetryTurn id={id} turn_id={turn_id} />
            </InPlay>
          }
        >
          {turn.problem?.detail}
        </Row>
      </Note>
    )
  );
}

function RunDetail({ run_id }: { run_id: string }) {
  const { client, id } = useAccess();
  return (
    <Loaded query={useRead(endpoints.getRun, { id, run_id }, { refetchInterval: (run) => !run?.ended_at && 1000 })}>
      {({ children, outcome, ended_at, journal, turn_id }) => (
        <Stack gap="xs">
          {turn_id && <FailedTurn turn_id={turn_id} />}
          {journal && <DurableRun journal={journal} />}
          {outcome?.kind === "failed" && <Note tone="bad">{outcome.failure.message}</Note>}
          {outcome?.kind === "cancelled" && <Note>{outcome.reason}</Note>}
          <Rows items={children} empty="No stage has begun.">
            {(child, place) => <Child key={place} child={child} />}
          </Rows>
          <Faint>{run_id}</Faint>
          {!ended_at && (
            <Group>
              <Action run={() => client.call(endpoints.cancelRun, { id, run_id })}>Cancel the run</Action>
            </Group>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

export function Runs() {
  const [before, setBefore] = useState<string>();
  const runs = useRead(
    endpoints.listRuns,
    { id: useAccess().id, query: { limit: 20, before } },
    { refetchInterval: () => 2000 },
  );
  const [open, setOpen] = useState<string | null>(null);
  return (
    <Section
      title="Team Runs"
      about="Each time that models were asked: what they were told, what they said, and what it cost."
    >
      <Loaded query={runs}>
        {({ runs, next }) => (
          <>
            {runs.length === 0 && <Faint>None yet.</Faint>}
            <Accordion value={open} onChange={setOpen} order={3}>
              {runs.map(({ run_id, name, status, created_at, input_tokens, output_tokens }) => (
                <Accordion.Item key={run_id} value={run_id}>
                  <Accordion.Control>
                    <Text span fw={600}>
                      {name}
                    </Text>{" "}
                    <Status status={status} />{" "}
                    <Text span c="dimmed" size="sm">
                      {when(created_at)} · {input_tokens + output_tokens} tokens
                    </Text>
                  </Accordion.Control>
                  <Accordion.Panel>{open === run_id && <RunDetail run_id={run_id} />}</Accordion.Panel>
                </Accordion.Item>
              ))}
            </Accordion>
            <Group>
              {before && <Action run={async () => setBefore(undefined)}>Latest</Action>}
              {next && <Action run={async () => setBefore(next)}>Older</Action>}
            </Group>
          </>
        )}
      </Loaded>
    </Section>
  );
}
