import { NativeSelect } from "@mantine/core";
import { useRef, useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { useAccess } from "../api/access.ts";
import { Action } from "../kit/actions.tsx";

interface MoveCampaignProps {
  campaign: Campaign;
  groups: { value: string; label: string }[];
}

/** A choice alone moves nothing: an arrow key makes one, and each group on the way could read the campaign's secrets. */
export function MoveCampaign({ campaign: { id, title, group }, groups }: MoveCampaignProps) {
  const { client } = useAccess();
  const select = useRef<HTMLSelectElement>(null);
  const [picked, pick] = useState<string>();
  const chosen = picked ?? group ?? "";
  const name = groups.find(({ value }) => value === chosen)?.label;
  async function move() {
    await client.call(endpoints.moveCampaign, { id, body: { group: chosen || null } });
    // The button is about to go, and would take the keyboard's place with it.
    select.current?.focus();
  }
  return (
    <>
      <NativeSelect
        ref={select}
        size="xs"
        w={150}
        aria-label={`Group of ${title}`}
        value={chosen}
        data={[{ value: "", label: "No group" }, ...groups]}
        onChange={({ target }) => pick(target.value)}
      />
      {chosen !== (group ?? "") && (
        <Action
          confirm={
            name
              ? `The owners of ${name} will run ${title}, secrets included.`
              : `${title} will be in no group, and its owners shut out of it.`
          }
          run={move}
        >
          Move
        </Action>
      )}
    </>
  );
}
