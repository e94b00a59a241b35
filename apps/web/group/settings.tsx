import { Group as Line, SimpleGrid, TextInput } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Group, Quotas } from "../../../lib/client/group-endpoints.ts";
import { MEASURE_LABELS, MEASURES, quotaToEdit } from "../../../lib/telling/quotas.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useAccess } from "../api/access.ts";
import { go } from "../api/session.ts";
import { Action, Form, type Submitted } from "../kit/actions.tsx";
import { Faint, Section } from "../kit/marks.tsx";
import { quotaIn } from "../kit/quota.ts";

const LABELS = { ...MEASURE_LABELS, daily_tokens: "Model tokens a day" };

function QuotasForm({ group: { group_id, quotas } }: { group: Group }) {
  const { client } = useAccess();
  async function save({ text }: Submitted) {
    const wanted: Partial<Quotas> = {};
    for (const measure of MEASURES) wanted[measure] = quotaIn(LABELS[measure], measure, text(measure));
    return client.call(endpoints.changeGroup, { group_id, body: { quotas: wanted } });
  }
  return (
    <Section title="Quotas" about="Leave one empty for no limit. Lowering one takes nothing away.">
      <Form submit="Save the quotas" done="Saved." keep run={save}>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {MEASURES.map((measure) => (
            <TextInput
              key={measure}
              name={measure}
              label={LABELS[measure]}
              placeholder="No limit"
              autoComplete="off"
              defaultValue={quotaToEdit(measure, quotas[measure])}
            />
          ))}
        </SimpleGrid>
      </Form>
    </Section>
  );
}

function DeleteGroup({ group: { group_id, name, campaigns } }: { group: Group }) {
  const { client } = useAccess();
  return (
    <Section title="Delete the group" about="Its owners' tokens and its provider's key go with it.">
      {campaigns > 0 ? (
        <Faint>It still has {counted(campaigns, "campaign")}. Only an empty group can be deleted.</Faint>
      ) : (
        <Line>
          <Action
            c="var(--bad)"
            done="Deleted."
            confirm={`${name} will be gone for good, and its owners shut out.`}
            run={() => client.call(endpoints.deleteGroup, { group_id }).then(() => go("/console/groups"))}
          >
            Delete the group
          </Action>
        </Line>
      )}
    </Section>
  );
}

export function GroupSettings({ group, isOperator }: { group: Group; isOperator: boolean }) {
  const { client } = useAccess();
  const rename = ({ text }: Submitted) =>
    client.call(endpoints.changeGroup, { group_id: group.group_id, body: { name: text("name") ?? "" } });
  return (
    <>
      {isOperator && <QuotasForm group={group} />}
      <Section title="Name">
        <Form submit="Rename it" done="Renamed." keep run={rename}>
          <TextInput name="name" aria-label="The group's name" required maxLength={200} defaultValue={group.name} />
        </Form>
      </Section>
      {isOperator && <DeleteGroup group={group} />}
    </>
  );
}
