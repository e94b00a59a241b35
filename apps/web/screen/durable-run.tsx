import { Group, NativeSelect, Stack, Textarea } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Inspection } from "../../../lib/teams/journal/inspect.ts";
import { isWaiting } from "../../../lib/teams/journal/records.ts";
import { useAccess } from "../api/access.ts";
import { saveAs } from "../api/transfer.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Chip, Faint, Note } from "../kit/marks.tsx";

export function DurableRun({
  journal: { runId: run_id, run, tasks, milestones, decisionSequence, counts, mailCounts },
}: {
  journal: Inspection;
}) {
  const { client, id } = useAccess();
  const waiting = tasks.filter(isWaiting).map(({ taskId }) => taskId);
  const stopped = run?.status === "suspended";
  return (
    <Stack gap="xs">
      <Group gap={6}>
        {tasks.map(({ taskId, status }) => (
          <Chip key={taskId}>
            {taskId}: {status}
          </Chip>
        ))}
      </Group>
      {decisionSequence.map(({ seq, decision }) => (
        <Faint key={seq}>{decision.summary}</Faint>
      ))}
      {stopped && <Note title="Stopped for you">{milestones.at(-1)?.summary}</Note>}
      {Boolean(counts.mail) && (
        <Faint>
          Notes read: {mailCounts.acknowledged} of {counts.mail}.
        </Faint>
      )}
      {waiting.length > 0 && (
        <Form
          submit="Send the note"
          run={({ text, turnId }) =>
            client.call(endpoints.noteRun, {
              id,
              run_id,
              body: { task_id: text("task") ?? "", text: text("note") ?? "", key: turnId },
            })
          }
        >
          <NativeSelect name="task" label="To the waiting task" data={waiting} />
          <Textarea
            name="note"
            label="Your note"
            description="A narrator may repeat it to the table, so put no secret in one for a narrator."
            required
            maxLength={4000}
          />
        </Form>
      )}
      <Group gap="xs">
        {stopped && (
          <Action variant="filled" run={() => client.start(endpoints.resumeRun, { id, run_id, wait: 0 })}>
            Resume the run
          </Action>
        )}
        <Action run={() => client.download(endpoints.exportJournal, { id, run_id }, saveAs(`${run_id}.jsonl`))}>
          Download the journal
        </Action>
      </Group>
    </Stack>
  );
}
