import { Checkbox, Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import type * as z from "zod";
import { SettingsShape } from "../../../lib/campaign/settings.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { TableSettings } from "../../../lib/client/table-endpoints.ts";
import { quotaToEdit } from "../../../lib/telling/quotas.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action, Form, type Submitted } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Section } from "../kit/marks.tsx";
import { quotaIn } from "../kit/quota.ts";
import { useKnown } from "../table/known.ts";

type Shown = z.infer<typeof TableSettings>;

const RULERS = [
  { value: "", label: "The server's default" },
  { value: "gm", label: "Me: each turn is held" },
  { value: "team", label: "A team of models" },
  { value: "oracle", label: "The oracle: dice and tables" },
];

function changeFrom({ text, data }: Submitted) {
  const lines = (name: string) => text(name)?.split(/\s*\n\s*/) ?? [];
  return {
    adjudicator: SettingsShape.shape.adjudicator.parse(text("adjudicator") ?? null),
    daily_token_cap: quotaIn("Tokens a day", "daily_tokens", text("cap")),
    lines: lines("lines"),
    veils: lines("veils"),
    rounds: data.has("rounds"),
    round_seconds: Number(text("round_seconds")),
    absent: data.getAll("absent").map(String),
  };
}

/** It keeps the version that it was opened with, so a change made elsewhere since is a conflict and is not written over. */
function SettingsForm({ latest }: { latest: Shown }) {
  const { client, id } = useAccess();
  const known = useKnown();
  const [opened, setOpened] = useState(latest);
  const strategies =
    useRead(endpoints.getCatalog, { id }).data?.strategies.flatMap(
      ({ name }) => name.match(/^(.*)-ruling$/)?.[1] ?? [],
    ) ?? [];
  async function save(submitted: Submitted) {
    const strategy = submitted.text("strategy");
    const body = {
      ...changeFrom(submitted),
      ...(strategy !== opened.strategy && { strategy }),
      version: opened.version,
    };
    setOpened(await client.call(endpoints.changeSettings, { id, body }));
  }
  const reload = latest.version > opened.version && (
    <Action size="sm" run={async () => setOpened(latest)}>
      Load the newer settings
    </Action>
  );
  return (
    <Form key={opened.version} submit="Save the settings" done="Saved." keep run={save} beside={reload}>
      <Section title="Who rules">
        <Group grow align="end" preventGrowOverflow={false}>
          <NativeSelect name="adjudicator" label="Adjudicator" data={RULERS} defaultValue={opened.adjudicator ?? ""} />
          <NativeSelect
            name="strategy"
            label="A team's Strategy"
            data={[...new Set([opened.strategy, ...strategies])]}
            defaultValue={opened.strategy}
          />
        </Group>
        <TextInput
          name="cap"
          label="Tokens a day, at most"
          description="Leave it empty for no cap."
          defaultValue={quotaToEdit("daily_tokens", opened.daily_token_cap)}
        />
      </Section>
      <Section title="Lines and veils" about="One to a line. Every model is told them. The oracle cannot read them.">
        <Textarea name="lines" label="Lines: these never happen" defaultValue={opened.lines.join("\n")} />
        <Textarea name="veils" label="Veils: these happen only off the page" defaultValue={opened.veils.join("\n")} />
      </Section>
      <Section title="Rounds">
        <Checkbox
          name="rounds"
          label="Gather everyone's declarations, and rule on them together"
          defaultChecked={opened.rounds}
        />
        <TextInput
          name="round_seconds"
          type="number"
          min={1}
          required
          withAsterisk={false}
          label="Seconds that a round waits"
          defaultValue={opened.round_seconds}
        />
        {known.seats.map(({ seat }) => (
          <Checkbox
            key={seat}
            name="absent"
            value={seat}
            label={`Do not wait for ${known.seatName(seat) ?? seat}`}
            defaultChecked={opened.absent.includes(seat)}
          />
        ))}
      </Section>
    </Form>
  );
}

export const Settings = () => (
  <Loaded query={useRead(endpoints.getSettings, { id: useAccess().id })}>
    {(latest) => <SettingsForm latest={latest} />}
  </Loaded>
);
