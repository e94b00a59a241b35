import { ActionIcon, Button, Group, Textarea } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { Dices } from "lucide-react";
import { useRef } from "react";
import { newTurnId, useAccess } from "../api/access.ts";
import { Sending, type Sent } from "./outbox.tsx";

export function Composer({ seat, name }: { seat: string; name: string | undefined }) {
  const { id } = useAccess();
  const [draft, setDraft] = useLocalStorage({
    key: `draft:${id}:${seat}`,
    defaultValue: "",
    getInitialValueInEffect: false,
  });
  const [outbox, setOutbox] = useLocalStorage<Sent[]>({
    key: `outbox:${id}:${seat}`,
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  const box = useRef<HTMLTextAreaElement>(null);

  function submit(event: { preventDefault(): void }) {
    event.preventDefault();
    if (!draft.trim()) return;
    const sent = { turn_id: newTurnId(), text: draft.trim() };
    setOutbox((all) => [...all, sent]);
    setDraft("");
  }

  function write(text: string) {
    setDraft(text);
    box.current?.focus();
  }

  const forget = (sent: Sent) => setOutbox((all) => all.filter(({ turn_id }) => turn_id !== sent.turn_id));
  // One at a time until it is accepted, so that they take their places in the order written.
  const next = outbox.findIndex(({ accepted }) => !accepted);
  return (
    <>
      {(next < 0 ? outbox : outbox.slice(0, next + 1)).map((sent) => (
        <Sending
          key={sent.turn_id}
          sent={sent}
          onAccepted={() =>
            setOutbox((all) => all.map((one) => (one.turn_id === sent.turn_id ? { ...one, accepted: true } : one)))
          }
          onEnded={() => forget(sent)}
          onEdit={() => {
            write([sent.text, draft].filter(Boolean).join("\n"));
            forget(sent);
          }}
        />
      ))}
      <form onSubmit={submit}>
        <Group gap="xs" align="end" wrap="nowrap">
          <Textarea
            ref={box}
            flex={1}
            size="md"
            minRows={1}
            maxRows={6}
            dir="auto"
            aria-label="What do you do?"
            placeholder={`What does ${name ?? "your character"} do?`}
            enterKeyHint="send"
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={(event) =>
              event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing && submit(event)
            }
          />
          <ActionIcon
            size={42}
            variant="default"
            aria-label="Roll dice"
            title="Roll dice, such as /roll 2d6+1 or /roll 1d20 vs 12"
            disabled={draft !== ""}
            onClick={() => write("/roll 1d20")}
          >
            <Dices size={20} />
          </ActionIcon>
          <Button type="submit" size="md" px="md" flex="none">
            {/^\/roll\s/.test(draft) ? "Roll" : "Act"}
          </Button>
        </Group>
      </form>
    </>
  );
}
