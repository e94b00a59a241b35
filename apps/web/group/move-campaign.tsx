import { Button, Modal, NativeSelect, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { useAccess } from "../api/access.ts";
import { Form, type Submitted } from "../kit/actions.tsx";

interface MoveCampaignProps {
  campaign: Campaign;
  groups: { value: string; label: string }[];
}

/** A choice alone moves nothing: an arrow key makes one, and each group on the way could read the campaign's secrets. */
export function MoveCampaign({ campaign: { id, title, group }, groups }: MoveCampaignProps) {
  const { client } = useAccess();
  const [asking, { open, close }] = useDisclosure();
  const move = ({ text }: Submitted) =>
    client.call(endpoints.moveCampaign, { id, body: { group: text("group") ?? null } }).then(close);
  return (
    <>
      <Text size="sm" c="dimmed" dir="auto" maw={200} truncate>
        {groups.find(({ value }) => value === group)?.label ?? "No group"}
      </Text>
      <Button size="xs" variant="default" onClick={open}>
        Move…
      </Button>
      <Modal opened={asking} onClose={close} title={`Move ${title}`} centered>
        <Form submit="Move it" done="Moved." run={move}>
          <NativeSelect
            name="group"
            label="To the group"
            description="Its owners will run the campaign, secrets included, and any others are shut out."
            defaultValue={group ?? ""}
            data={[{ value: "", label: "No group" }, ...groups]}
          />
        </Form>
      </Modal>
    </>
  );
}
