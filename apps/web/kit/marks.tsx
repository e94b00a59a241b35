/** Small things that every page shows. */
import { Button, CopyButton, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { UnreachableError } from "../../../lib/client/errors.ts";

export type Tone = "good" | "bad" | "sealed" | "accent" | "plain";

export const Chip = ({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`chip tone-${tone}`}>{children}</span>
);

export const Note = ({
  tone = "accent",
  title,
  role,
  children,
}: {
  tone?: Tone;
  title?: string;
  role?: "alert" | "status";
  children: ReactNode;
}) => (
  <div className={`note tone-${tone}`} role={role}>
    {title && <div className="eyebrow">{title}</div>}
    {children}
  </div>
);

export const whyNot = (error: Error): string =>
  error instanceof UnreachableError ? "The server cannot be reached. Try again in a moment." : error.message;

export const Failure = ({ error }: { error: Error | null }) =>
  error && (
    <Note tone="bad" role="alert">
      {whyNot(error)}
    </Note>
  );

export const Faint = ({ children }: { children: ReactNode }) => (
  <Text c="dimmed" size="sm">
    {children}
  </Text>
);

export const Section = ({ title, about, children }: { title: string; about?: ReactNode; children: ReactNode }) => (
  <Stack component="section" className="card" gap="sm">
    <div>
      <Title order={2}>{title}</Title>
      {about && <Faint>{about}</Faint>}
    </div>
    {children}
  </Stack>
);

export function Rows<T>({
  items,
  empty,
  children,
}: {
  items: readonly T[];
  empty: string;
  children: (item: T, index: number) => ReactNode;
}) {
  return items.length === 0 ? <Faint>{empty}</Faint> : <div className="rows">{items.map(children)}</div>;
}

/** Something on the left, and what can be done with it on the right. */
export const Row = ({ children, about, actions }: { children: ReactNode; about?: ReactNode; actions?: ReactNode }) => (
  <Group justify="space-between" gap="xs">
    <Stack gap={0} flex="1 1 11rem">
      <div>{children}</div>
      {about && <Faint>{about}</Faint>}
    </Stack>
    <Group gap="xs">{actions}</Group>
  </Group>
);

/** It takes the focus, so that it is in view and a screen reader reads it. */
export const ShownOnce = ({ label, value }: { label: string; value: string }) => (
  <Group align="end" gap="xs" wrap="nowrap">
    <TextInput
      key={value}
      autoFocus
      flex={1}
      label={label}
      description="It is shown only this once."
      readOnly
      value={value}
      onFocus={({ target }) => target.select()}
    />
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Button variant="default" flex="none" onClick={copy}>
          {copied ? "Copied" : "Copy"}
        </Button>
      )}
    </CopyButton>
  </Group>
);

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Another engine's log can have any text for a time. */
export const when = (time: string): string => (Number.isNaN(Date.parse(time)) ? time : dates.format(new Date(time)));
