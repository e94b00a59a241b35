import { Button, Code, Group, PasswordInput, SimpleGrid, Text, TextInput, Title } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { accessFor, go, grantAt, homeOf, signIn } from "../api/session.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Faint, Section } from "../kit/marks.tsx";
import { Page, Sheet } from "../kit/page.tsx";

const ROLE_NAMES = {
  gm: "You are the GM",
  player: "You have a seat",
  spectator: "You are watching",
  operator: "",
  owner: "",
};

function Beginnings({ operator }: { operator: Grant }) {
  const { client } = accessFor(operator);
  /** In a role of its own, so that the operator plays as anyone else does, and is shown no secret. */
  async function begin(role: "gm" | "player", body: { starter: true } | { title?: string; adjudicator: "gm" }) {
    const { id } = await client.call(endpoints.createCampaign, { body });
    const { code } = await client.call(endpoints.createInvite, { id, body: { role } });
    go(homeOf(await signIn({ invite: code })));
  }
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <Section
        title="The starter adventure"
        about="A short mystery, for one player or a few. It needs no model and no GM."
      >
        <Text ff="var(--book)" fs="italic" flex={1}>
          The highest tide of the year is coming, and the bell that holds back the sea has not rung.
        </Text>
        <Group>
          <Action variant="filled" size="sm" run={() => begin("player", { starter: true })}>
            Play the starter adventure
          </Action>
        </Group>
      </Section>
      <Section
        title="A campaign of your own"
        about="You are its GM. You can hand the rulings to models or to the oracle later."
      >
        <Form submit="Start it" run={({ text }) => begin("gm", { title: text("title"), adjudicator: "gm" })}>
          <TextInput name="title" label="Title" required maxLength={200} />
        </Form>
      </Section>
    </SimpleGrid>
  );
}

export function Home({ grants }: { grants: Grant[] }) {
  const operator = grantAt(grants, null, "operator");
  const tables = grants.filter(({ campaign }) => campaign).sort((a, b) => `${a.title}`.localeCompare(`${b.title}`));
  const tools = operator && (
    <Button component="a" href="#/console" variant="default" size="xs">
      Console
    </Button>
  );
  return (
    <Page title="Turnkeeper" grants={grants} tools={tools}>
      <Sheet>
        <Title order={2} size="2rem" mt="md">
          {tables.length > 0 ? "Your tables" : "Pull up a chair"}
        </Title>
        {tables.length === 0 && (
          <Text ff="var(--book)">
            A table that remembers everything, keeps its secrets, and lets you check its dice.
          </Text>
        )}
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {tables.map((grant) => (
            <a key={grant.key} className="card" href={`#${homeOf(grant)}`}>
              <Title order={3}>{grant.title}</Title>
              <Faint>{ROLE_NAMES[grant.role]}</Faint>
            </a>
          ))}
        </SimpleGrid>
        {operator ? (
          <Beginnings operator={operator} />
        ) : (
          <Section
            title="Getting in"
            about={
              <>
                Open your GM's invite link. If you run this server, <Code>turnkeeper web</Code> prints a link that signs
                you in.
              </>
            }
          >
            <Form submit="Sign in" run={async ({ text }) => go(homeOf(await signIn({ token: text("token") ?? "" })))}>
              <PasswordInput name="token" label="Or paste a token" required autoComplete="off" />
            </Form>
          </Section>
        )}
      </Sheet>
    </Page>
  );
}
