/** Narration and changes, as a form. */
import {
  Autocomplete,
  Button,
  Checkbox,
  CloseButton,
  Fieldset,
  Group,
  Menu,
  NativeSelect,
  Textarea,
  TextInput,
} from "@mantine/core";
import { Plus } from "lucide-react";
import { useState } from "react";
import { field, isObject, type JsonObject } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { newTurnId, useAccess, useRead } from "../api/access.ts";
import { useCommand, useKnown } from "../table/known.ts";
import { CHANGE_KINDS, type ChangeKind, type Field, joined } from "./change-kinds.ts";

type Option = { value: string; label: string };

function useCampaignFacts() {
  const known = useKnown();
  const sealed = useRead(endpoints.listSecrets, { id: useAccess().id }).data?.sealed ?? [];
  const balances = useCommand("ledger", { limit: 1 }).data?.balances ?? [];
  const hidden = (kind: string) => sealed.filter((row) => row.kind === kind);
  const projects = [
    ...itemsOf(useCommand("projects").data?.content ?? null, "projects"),
    ...hidden("project").map(({ id, body }) => ({ progress_id: id, ...(isObject(body) && body) })),
  ];
  const options: Record<"record" | "seat" | "sealed", Option[]> = {
    record: [
      ...known.records.map(({ id, name }) => ({ value: id, label: name })),
      ...hidden("record").map((row) => ({ value: row.id, label: `${rowText(row)} (hidden)` })),
    ],
    seat: known.seats.map(({ seat }) => ({ value: seat, label: known.seatName(seat) ?? seat })),
    sealed: sealed.map((row) => ({
      value: JSON.stringify({ kind: row.kind, id: row.id }),
      label: rowText(row).slice(0, 100),
    })),
  };
  const suggestions = {
    account: [...new Set(balances.map(({ account }) => account))],
    project: [...new Set(projects.map((one) => plain(field(one, "title"))))],
  };
  return { options, suggestions, balances, projects, time: field(useCommand("status").data?.content, "campaign_time") };
}

function Input({
  prefix,
  field: { name, label, type, optional },
  facts,
  onPick,
}: {
  prefix: string;
  field: Field;
  facts: ReturnType<typeof useCampaignFacts>;
  onPick: (() => void) | undefined;
}) {
  const common = { name: prefix + name, label, required: !optional, withAsterisk: false, flex: "1 1 7.5rem" };
  if (type === undefined) return <TextInput {...common} />;
  if (type === "number") return <TextInput {...common} type="number" step="any" />;
  if (type === "account" || type === "project")
    return <Autocomplete {...common} data={facts.suggestions[type]} limit={20} onOptionSubmit={onPick} />;
  return <NativeSelect {...common} data={typeof type === "string" ? facts.options[type] : type} />;
}

/** `onChange` hears of the edits that raise no event on the form. */
export function useOutcome(onChange?: () => void) {
  const facts = useCampaignFacts();
  const [rows, keepRows] = useState<{ key: string; kind: ChangeKind }[]>([]);

  function setRows(next: typeof rows) {
    keepRows(next);
    onChange?.();
  }

  function deltaOf(data: FormData): JsonObject {
    let { time } = facts;
    return joined(
      rows.map(({ key, kind }) => {
        const text = (name: string) =>
          data
            .get(key + name)
            ?.toString()
            .trim() ?? "";
        const delta = kind.delta({
          ...facts,
          time,
          text,
          number: (name) => (text(name) === "" ? undefined : Number(text(name))),
          newId: (name) =>
            `${name
              .toLowerCase()
              .replace(/[^\p{L}\p{N}]+/gu, "-")
              .slice(0, 40)}-${key.slice(-4)}`,
          unitOf: (account) =>
            facts.balances.find((one) => one.account === account)?.unit ?? account.replace(/.*\//, ""),
        });
        // Time that passes twice adds up.
        time = field(field(delta, "status_patch"), "campaign_time") ?? time;
        return data.has(`${key}hidden`) ? { hidden: delta } : delta;
      }),
    );
  }

  const changes = (
    <>
      {rows.map(({ key, kind }) => (
        <Fieldset key={key} legend={kind.label} p="sm" pt={4} bg="transparent" miw={0}>
          <Group align="end" gap="xs">
            {kind.fields.map((one) => (
              <Input key={one.name} prefix={key} field={one} facts={facts} onPick={onChange} />
            ))}
            <Group gap="xs" h={36}>
              {kind.hides && <Checkbox name={`${key}hidden`} label="Sealed" />}
              <CloseButton
                aria-label={`Remove: ${kind.label}`}
                onClick={() => setRows(rows.filter((row) => row.key !== key))}
              />
            </Group>
          </Group>
        </Fieldset>
      ))}
      <div>
        <Menu position="bottom-start" withInitialFocusPlaceholder={false}>
          <Menu.Target>
            <Button variant="default" size="xs" leftSection={<Plus size={14} />}>
              Add a change
            </Button>
          </Menu.Target>
          <Menu.Dropdown mah="min(22rem, 45dvh)" style={{ overflowY: "auto" }}>
            {CHANGE_KINDS.map((kind) => (
              <Menu.Item key={kind.label} onClick={() => setRows([...rows, { key: newTurnId(), kind }])}>
                {kind.label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </div>
    </>
  );
  return { changes, deltaOf, isEmpty: rows.length === 0, clear: () => setRows([]) };
}

export const Narration = ({ label, defaultValue }: { label: string; defaultValue?: string }) => (
  <Textarea
    name="narration"
    label={label}
    defaultValue={defaultValue}
    minRows={3}
    dir="auto"
    styles={{ input: { fontFamily: "var(--book)", fontSize: "1rem" } }}
  />
);
