import { Group, NativeSelect, TextInput } from "@mantine/core";
import { receiptOf } from "../../../lib/campaign/receipt.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { requireAsSent } from "../api/resend.ts";
import { go, homeOf, signIn } from "../api/session.ts";
import { Action, Form } from "../kit/actions.tsx";
import { ExportButton } from "../kit/export.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Row, Rows, Section, when } from "../kit/marks.tsx";
import { InPlay } from "../table/archived.tsx";
import type { Logged } from "../table/live.ts";

export function History({ turns, title }: { turns: Logged[]; title: string }) {
  const { client, id } = useAccess();
  const ours = turns
    .flatMap((turn) => ("withheld" in turn || turn.seq === 0 ? [] : [{ ...turn, receipt: receiptOf(turn) }]))
    .reverse();
  const undone = new Set(ours.flatMap(({ receipt }) => receipt?.undone ?? []));
  const choices = (some: typeof ours) =>
    some.map(({ seq, turn_id, declaration, receipt }) => ({
      value: turn_id,
      label: `${seq}. ${(declaration === "/narrate" && receipt?.narration ? receipt.narration : declaration).slice(0, 70)}`,
    }));
  const standing = ours.filter(({ turn_id, receipt }) => receipt && !receipt.undone && !undone.has(turn_id));

  async function fork(at: { checkpoint_id: string } | { turn_id?: string }, name = `${title.slice(0, 190)} (fork)`) {
    const { token = "" } = await client.call(endpoints.forkCampaign, { id, body: { ...at, title: name } });
    go(homeOf(await signIn({ token })));
  }

  return (
    <>
      <InPlay>
        <Section
          title="Undo"
          about="Takes back a turn and all since, by a new entry in the log. Rolls, whispers and reveals stand."
        >
          <Form
            submit="Undo"
            done="Taken back."
            // A turn that has come in since this list was drawn is not undone unseen.
            run={async ({ text, turnId }) => {
              const body = {
                turn_id: turnId,
                declaration: "/undo",
                expected_head: turns.at(-1)?.resulting_state_head,
                delta: { undo: { from: text("from"), reason: text("reason") } },
              };
              requireAsSent(await client.call(endpoints.playTurn, { id, body }));
            }}
          >
            <NativeSelect
              key={turns.at(-1)?.seq}
              name="from"
              label="Back to before"
              data={choices(standing)}
              required
            />
            <TextInput name="reason" label="Why? The table reads this" required />
          </Form>
        </Section>
      </InPlay>
      <Section
        title="Checkpoints"
        about="Every turn is kept anyway. A checkpoint marks one to come back to, as a new campaign."
      >
        <Loaded query={useRead(endpoints.listCheckpoints, { id })}>
          {({ checkpoints }) => (
            <Rows items={checkpoints.toReversed()} empty="None yet.">
              {({ checkpoint_id, created_at }) => (
                <Row
                  key={checkpoint_id}
                  about={checkpoint_id}
                  actions={<Action run={() => fork({ checkpoint_id })}>Fork from here</Action>}
                >
                  {when(created_at)}
                </Row>
              )}
            </Rows>
          )}
        </Loaded>
        <InPlay>
          <Group>
            <Action run={() => client.call(endpoints.saveCheckpoint, { id })}>Mark a checkpoint</Action>
          </Group>
        </InPlay>
      </Section>
      <Section title="Fork from a turn" about="Makes a new campaign that ends at that turn. This one is left as it is.">
        <Form submit="Fork" run={({ text }) => fork({ turn_id: text("turn") }, text("title"))}>
          <NativeSelect name="turn" label="The last turn to keep" data={choices(ours)} required />
          <TextInput name="title" label="The new campaign's title" maxLength={200} />
        </Form>
      </Section>
      <Section title="Export" about="The whole campaign in one file, which any server of the same contract can import.">
        <Group>
          <ExportButton id={id} title={title} audience="gm">
            Export with secrets
          </ExportButton>
          <ExportButton id={id} title={title} audience="player">
            Export for players
          </ExportButton>
        </Group>
      </Section>
    </>
  );
}
