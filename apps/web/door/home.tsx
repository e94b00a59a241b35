import { Button, Code, PasswordInput, SimpleGrid, Text, Title } from "@mantine/core";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { pastedToken } from "../../../lib/telling/text.ts";
import { byTitle, go, grantAt, homeOf, ownersIn, signIn } from "../api/session.ts";
import { Form } from "../kit/actions.tsx";
import { Faint, Section } from "../kit/marks.tsx";
import { Page, Sheet } from "../kit/page.tsx";
import { Beginnings } from "./beginnings.tsx";

const ROLE_NAMES = {
  gm: "You are the GM",
  player: "You have a seat",
  spectator: "You are watching",
  operator: "",
  owner: "Your group: its campaigns, quotas and owners",
};

export function Home({ grants }: { grants: Grant[] }) {
  const operator = grantAt(grants, null, "operator");
  const tables = grants.filter(({ campaign }) => campaign).sort(byTitle);
  const owners = ownersIn(grants);
  const founders = operator ? [operator, ...owners] : owners;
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
          {[...owners, ...tables].map((grant) => (
            <a key={grant.key} className="card" href={grant.group ? `#/group/${grant.group}` : `#${homeOf(grant)}`}>
              <Title order={3}>{grant.title}</Title>
              <Faint>{ROLE_NAMES[grant.role]}</Faint>
            </a>
          ))}
        </SimpleGrid>
        <Beginnings founders={founders} />
        {!operator && (
          <Section
            title={owners.length > 0 ? "Another table or group" : "Getting in"}
            about={
              <>
                Open your GM's invite link. If you run this server, <Code>turnkeeper web</Code> prints a link that signs
                you in.
              </>
            }
          >
            <Form
              submit="Sign in"
              run={async ({ text }) => go(homeOf(await signIn({ token: pastedToken(text("token") ?? "") })))}
            >
              <PasswordInput name="token" label="Or paste a token" required autoComplete="off" />
            </Form>
          </Section>
        )}
      </Sheet>
    </Page>
  );
}
