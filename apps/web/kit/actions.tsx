/** The two ways in which a page changes something. Both show a refusal, and then read everything again. */
import { Button, type ButtonProps, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { hasCode } from "../../../lib/client/errors.ts";
import { newTurnId } from "../api/access.ts";
import { cache, isRefusal } from "../api/cache.ts";
import { TakenEarlier } from "../api/resend.ts";
import { Failure, whyNot } from "./marks.tsx";

/** `run` keeps its turn id until the server has given an answer, so trying again after a lost one is the same turn. */
function useAction<T>(run: (given: T, turnId: string) => Promise<unknown>, done?: string) {
  const turnId = useRef(newTurnId());
  return useMutation({
    mutationFn: (given: T) => run(given, turnId.current),
    onSettled(_, error) {
      if (!error || isRefusal(error) || error instanceof TakenEarlier) turnId.current = newTurnId();
      if (!error && done) notifications.show({ id: done, message: done, role: "status" });
      void cache.invalidateQueries();
    },
  });
}

/** A button that is disabled while it works drops the keyboard's focus, so this one only says that it is. */
const focusable = ({ disabled, ...button }: ComponentProps<"button">) => (
  <button
    {...button}
    aria-disabled={disabled}
    onClick={disabled ? (event) => event.preventDefault() : button.onClick}
  />
);

interface ActionProps extends ButtonProps {
  run: (turnId: string) => Promise<unknown>;
  done?: string;
  /** For what cannot be taken back. */
  confirm?: string;
  "aria-label"?: string;
}

export function Action({ run, done, confirm, ...button }: ActionProps) {
  const action = useAction<void>((_, turnId) => run(turnId), done);
  const [asking, { open, close }] = useDisclosure();
  function act() {
    close();
    action.mutate(undefined, {
      onError(error) {
        // `fetchAndWarn` has said that one already.
        if (!hasCode(error, "rate_limited"))
          notifications.show({ message: whyNot(error), color: "red", autoClose: 12_000 });
      },
    });
  }
  return (
    <>
      <Button
        variant="default"
        size="xs"
        renderRoot={focusable}
        loading={action.isPending}
        onClick={confirm ? open : act}
        {...button}
      />
      {confirm && (
        <Modal opened={asking} onClose={close} title="Are you sure?" centered>
          <Text mb="md">{confirm}</Text>
          <Group justify="end">
            <Button variant="default" onClick={close} data-autofocus>
              Go back
            </Button>
            <Button onClick={act}>{button.children}</Button>
          </Group>
        </Modal>
      )}
    </>
  );
}

export interface Submitted {
  /** A field's text, trimmed. Undefined if it is blank. */
  text(name: string): string | undefined;
  data: FormData;
  turnId: string;
}

interface FormProps {
  run: (submitted: Submitted) => Promise<unknown>;
  submit: string;
  done?: string;
  /** Its button is for what cannot be taken back. */
  grave?: boolean;
  /** Leaves the fields as they are after a success. */
  keep?: boolean;
  onChange?: () => void;
  beside?: ReactNode;
  children?: ReactNode;
}

export function Form({ run, submit, done, grave, keep, onChange, beside, children }: FormProps) {
  const action = useAction(
    (data: FormData, turnId) => run({ data, turnId, text: (name) => data.get(name)?.toString().trim() || undefined }),
    done,
  );
  return (
    <form
      onChange={onChange}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        action.mutate(new FormData(form), { onSuccess: () => keep || form.reset() });
      }}
    >
      <Stack gap="sm">
        {children}
        <Failure error={action.error} />
        <Group gap="xs">
          <Button
            type="submit"
            color={grave ? "var(--bad)" : undefined}
            renderRoot={focusable}
            loading={action.isPending}
          >
            {submit}
          </Button>
          {beside}
        </Group>
      </Stack>
    </form>
  );
}
