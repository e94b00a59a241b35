import { Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess } from "../api/access.ts";
import { Form } from "../kit/actions.tsx";
import { Chip, Faint, Rows } from "../kit/marks.tsx";

type Passages = { source: string; text: string; sealed: boolean }[];

function Finder({
  label,
  hint,
  submit,
  find,
}: {
  label: string;
  hint: string;
  submit: string;
  find: (words: string) => Promise<Passages>;
}) {
  const [found, setFound] = useState<Passages>();
  return (
    <div>
      <Form submit={submit} keep run={async ({ text }) => setFound(await find(text("words") ?? ""))}>
        <TextInput name="words" label={label} placeholder={hint} required withAsterisk={false} />
      </Form>
      <div role="status">
        {found && (
          <Rows items={found} empty="The record has nothing on that.">
            {({ source, text, sealed }, place) => (
              <div key={place}>
                <Text ff="var(--book)" size="sm" style={{ whiteSpace: "pre-wrap" }}>
                  {text}
                </Text>
                <Faint>
                  {source} {sealed && <Chip tone="sealed">sealed</Chip>}
                </Faint>
              </div>
            )}
          </Rows>
        )}
      </div>
    </div>
  );
}

export function LookUp() {
  const { client, id } = useAccess();
  return (
    <Stack gap="lg">
      <Finder
        label="Ask, out of character"
        hint="What do we owe the ferryman?"
        submit="Ask"
        find={async (question) => (await client.call(endpoints.ask, { id, body: { question } })).sources}
      />
      <Finder
        label="Search the books and the story"
        hint="ferry"
        submit="Search"
        find={async (q) => (await client.call(endpoints.search, { id, query: { q } })).passages}
      />
      <Faint>Neither costs a turn.</Faint>
    </Stack>
  );
}
