import { Group, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Webhook } from "../../../lib/client/webhook-endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Faint, Note, Row, Rows, Section, ShownOnce, when } from "../kit/marks.tsx";

const often = { refetchInterval: () => 3000 };

function Discord() {
  const { client, id } = useAccess();
  const [code, setCode] = useState<string>();
  const makeCode = (role: "gm" | "spectator") => async () =>
    setCode((await client.call(endpoints.createInvite, { id, body: { role, links_channel: true } })).code);
  return (
    <Section title="Discord">
      <Loaded query={useRead(endpoints.getChannel, { id }, often)}>
        {({ enabled, channel }) => {
          if (!enabled)
            return (
              <Faint>
                This server has no Discord app. You can still add a channel's webhook URL below, and the story will be
                posted there.
              </Faint>
            );
          if (channel)
            return (
              <>
                <Row
                  actions={
                    <Action
                      confirm="Those who came by Discord will be shut out. Their seats stay."
                      run={() => client.call(endpoints.unlinkChannel, { id })}
                    >
                      Unlink
                    </Action>
                  }
                >
                  Played in channel {channel.channel_id}.
                </Row>
                {channel.last_error && <Note tone="bad">{channel.last_error}</Note>}
              </>
            );
          return (
            <>
              <Faint>A manager of your Discord server types a one-time code in the channel.</Faint>
              <Group gap="xs">
                <Action run={makeCode("gm")}>Make a code that I will type</Action>
                <Action run={makeCode("spectator")}>Make one for a manager who is not the GM</Action>
              </Group>
              {code && <ShownOnce label="Type this in the channel" value={`/campaign link code:${code}`} />}
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Deliveries({ webhook_id }: { webhook_id: string }) {
  const { client, id } = useAccess();
  return (
    <Loaded query={useRead(endpoints.listDeliveries, { id, webhook_id }, often)}>
      {({ deliveries }) => (
        <Rows items={deliveries.slice(0, 20)} empty="Nothing has been sent yet.">
          {({ attempt, event_seq, type, error, ended_at }) => (
            <Row
              key={attempt}
              about={`${when(ended_at)} · ${error ?? "delivered"}`}
              actions={
                <Action run={() => client.call(endpoints.redeliver, { id, webhook_id, body: { event_seq } })}>
                  Send again
                </Action>
              }
            >
              Event {event_seq}, {type}
            </Row>
          )}
        </Rows>
      )}
    </Loaded>
  );
}

function Hook({ hook, onSecret }: { hook: Webhook; onSecret: (secret: string) => void }) {
  const { client, id } = useAccess();
  const { webhook_id, origin, format, enabled, behind, last_error } = hook;
  const [showsLog, { toggle }] = useDisclosure();
  const at = { id, webhook_id };
  const actions = (
    <>
      <Action run={async () => toggle()}>{showsLog ? "Hide the log" : "Log"}</Action>
      <Action run={() => client.call(endpoints.changeWebhook, { ...at, body: { enabled: !enabled } })}>
        {enabled ? "Disable" : "Enable"}
      </Action>
      {format === "standard" && (
        <Action
          confirm="The old secret also signs for 24 hours."
          run={async () => onSecret((await client.call(endpoints.rotateWebhookSecret, { ...at, body: {} })).secret)}
        >
          New secret
        </Action>
      )}
      <Action confirm="Its log goes with it." run={() => client.call(endpoints.removeWebhook, at)}>
        Remove
      </Action>
    </>
  );
  return (
    <Stack gap="xs">
      <Row about={behind > 0 ? `${behind} waiting` : "Up to date"} actions={actions}>
        {origin} <Chip tone={enabled ? "good" : "bad"}>{enabled ? format : "disabled"}</Chip>
      </Row>
      {last_error && <Note tone="bad">{last_error}</Note>}
      {showsLog && <Deliveries webhook_id={webhook_id} />}
    </Stack>
  );
}

export function Outlets() {
  const { client, id } = useAccess();
  const [secret, setSecret] = useState<string>();
  async function add(url = "") {
    const hook = await client.call(endpoints.createWebhook, { id, body: { url } });
    setSecret(hook.format === "standard" ? hook.secret : undefined);
  }
  return (
    <>
      <Discord />
      <Section title="Webhooks" about="Each is sent what the players see, in order.">
        <Loaded query={useRead(endpoints.listWebhooks, { id }, often)}>
          {({ webhooks }) => (
            <Rows items={webhooks} empty="None yet.">
              {(hook) => <Hook key={hook.webhook_id} hook={hook} onSecret={setSecret} />}
            </Rows>
          )}
        </Loaded>
        {secret && <ShownOnce label="The signing secret" value={secret} />}
        <Form submit="Add the webhook" run={({ text }) => add(text("url"))}>
          <TextInput name="url" type="url" label="URL" required autoComplete="off" />
        </Form>
      </Section>
    </>
  );
}
