import { NativeSelect, PasswordInput, SimpleGrid, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ProviderDiagnosis } from "../../../lib/client/doctor-endpoints.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { type Group, type NewProvider, PROVIDER_NAMES, Provider } from "../../../lib/client/group-endpoints.ts";
import { useAccess } from "../api/access.ts";
import { Action, Form, type Submitted } from "../kit/actions.tsx";
import { Faint, Note, Row, Section } from "../kit/marks.tsx";

const VENDORS: Record<NewProvider["provider"], string> = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  openrouter: "OpenRouter",
  compatible: "A server that speaks as OpenAI does",
};

const Verdict = ({ status, findings }: ProviderDiagnosis) =>
  status === "ANSWERS" ? (
    <Note tone="good" role="status">
      The model answers.
    </Note>
  ) : (
    <Note tone="bad" role="alert" title="The model does not answer">
      {findings.map(({ code, detail, mend }) => (
        <div key={code}>
          {detail}
          <Faint>{mend}</Faint>
        </div>
      ))}
    </Note>
  );

export function OwnProvider({ group: { group_id, provider } }: { group: Group }) {
  const { client } = useAccess();
  const [checked, setChecked] = useState<ProviderDiagnosis>();
  async function check() {
    setChecked(undefined);
    setChecked(await client.call(endpoints.checkProvider, { group_id }));
  }
  async function save({ text }: Submitted) {
    const body = {
      provider: Provider.shape.provider.parse(text("provider")),
      model: text("model") ?? "",
      key: text("key"),
      url: text("url"),
    };
    await client.call(endpoints.setProvider, { group_id, body });
    setChecked(undefined);
  }
  const actions = (
    <>
      <Action run={check}>Check it</Action>
      <Action
        confirm="The key is forgotten, and the group's campaigns go back to the server's models, if it has any."
        run={() => client.call(endpoints.removeProvider, { group_id })}
      >
        Remove
      </Action>
    </>
  );
  return (
    <>
      <Section
        title="Provider"
        about="With a key of its own, the group pays for its own model, and has no daily quota."
      >
        {provider ? (
          <>
            <Row about={`At ${provider.origin}`} actions={actions}>
              <b>{provider.model}</b>
            </Row>
            {checked && <Verdict {...checked} />}
          </>
        ) : (
          <Faint>It has none, so its campaigns use the server's models, if there are any.</Faint>
        )}
      </Section>
      <Section title={provider ? "Replace it" : "Bring your own"}>
        <Form submit="Save the provider" done="Saved." run={save}>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <NativeSelect
              name="provider"
              label="Provider"
              data={PROVIDER_NAMES.map((value) => ({ value, label: VENDORS[value] }))}
            />
            <TextInput name="model" label="Model" required maxLength={200} autoComplete="off" spellCheck={false} />
          </SimpleGrid>
          <PasswordInput
            name="key"
            label="Key"
            description="It is never shown again, to anyone."
            maxLength={2000}
            autoComplete="off"
          />
          <TextInput
            name="url"
            type="url"
            label="Address"
            description="Up to its /v1. Leave it empty for the provider's own."
            maxLength={2000}
            autoComplete="off"
          />
        </Form>
      </Section>
    </>
  );
}
