import { Anchor, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import type { SignIn } from "../../../lib/client/web-endpoints.ts";
import { go, homeOf, signIn } from "../api/session.ts";
import { Form } from "../kit/actions.tsx";
import { Waiting } from "../kit/loaded.tsx";
import { Failure, Section } from "../kit/marks.tsx";
import { Page, Sheet } from "../kit/page.tsx";

export interface Code {
  kind: "invite" | "link";
  value: string;
}

/** An invite is spent only by a click, so that a link's preview cannot use it up. */
export function Arrival({ code: { kind, value }, onDone }: { code: Code; onDone: () => void }) {
  async function enter(how: SignIn) {
    go(homeOf(await signIn(how)));
    onDone();
  }
  const { mutate, error } = useMutation({ mutationFn: enter });
  useEffect(() => {
    if (kind === "link") mutate({ link: value });
  }, [kind, value, mutate]);
  const leave = (
    <Anchor component="button" type="button" size="sm" onClick={onDone}>
      Go to my tables
    </Anchor>
  );
  return (
    <Page title="Turnkeeper" grants={[]}>
      <Sheet size={480}>
        {kind === "invite" ? (
          <Section
            title="There is a place for you"
            about="You have been invited to a table. This browser will remember your seat."
          >
            <Form
              submit="Take my place"
              run={({ text }) => enter({ invite: value, name: text("name") })}
              beside={leave}
            >
              <TextInput
                name="name"
                label="Your name"
                description="The table sees it until you have a character."
                maxLength={200}
                autoFocus
              />
            </Form>
          </Section>
        ) : error ? (
          <Section title="That link did not work">
            <Failure error={error} />
            <div>{leave}</div>
          </Section>
        ) : (
          <Waiting />
        )}
      </Sheet>
    </Page>
  );
}
