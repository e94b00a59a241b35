import { Button, Group, Modal, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { useAccess } from "../api/access.ts";
import { Form, type Submitted } from "../kit/actions.tsx";
import { ExportButton } from "../kit/export.tsx";

/** A title can hold spacing and unseen characters that nobody could type. */
const asTyped = (text: string): string => text.normalize().replace(/[\s\p{C}]+/gu, "");

export function DeleteCampaign({ campaign: { id, title } }: { campaign: Campaign }) {
  const { client } = useAccess();
  const [asking, { open, close }] = useDisclosure();
  async function erase({ text }: Submitted) {
    if (asTyped(text("title") ?? "") !== asTyped(title))
      throw new Error("That is not its title, so nothing was deleted.");
    await client.call(endpoints.deleteCampaign, { id });
    // The button that opened this goes with its row, and would take the keyboard's place with it.
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  return (
    <>
      <Button size="xs" variant="default" c="var(--bad)" onClick={open}>
        Delete…
      </Button>
      <Modal opened={asking} onClose={close} title="Delete this campaign for good?" centered>
        <Form
          submit="Delete it for good"
          done="Deleted."
          grave
          run={erase}
          beside={
            <Button variant="default" onClick={close}>
              Keep it
            </Button>
          }
        >
          <Text>
            <b>
              <bdi>{title}</bdi>
            </b>{" "}
            goes with its log, secrets, books and seats, and cannot be brought back. An export can be imported again
            later.
          </Text>
          <Group gap="xs">
            <ExportButton id={id} title={title} audience="gm">
              Export it first
            </ExportButton>
          </Group>
          <TextInput name="title" label="Type its title to confirm" required autoComplete="off" />
        </Form>
      </Modal>
    </>
  );
}
