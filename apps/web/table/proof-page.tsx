import { Code, Group, List, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { counted } from "../../../lib/telling/text.ts";
import { AccessContext, useAccess } from "../api/access.ts";
import { AS_ANYONE, accessFor, grantAt } from "../api/session.ts";
import { Action, Form } from "../kit/actions.tsx";
import { ExportButton, type Stage, StageBar } from "../kit/export.tsx";
import { Note, Section } from "../kit/marks.tsx";
import { NotYours, Page, Sheet } from "../kit/page.tsx";
import { useCampaign } from "./known.ts";
import { checkLog, type Findings } from "./proof.ts";
import { vouchFor, witnessed } from "./witness.ts";

function Verdict({ findings }: { findings: Findings }) {
  const { errors, checked, withheld, expected, secrets_opened, rolls_recomputed, rolls_unpublished, hash } = findings;
  if (errors.length > 0)
    return (
      <Note tone="bad" role="alert" title="The record does not hold">
        <List size="sm">
          {errors.map((error) => (
            <List.Item key={error}>{error}</List.Item>
          ))}
        </List>
      </Note>
    );
  return (
    <Note tone="good" role="status" title="The record holds">
      <List size="sm" spacing={4} mt={4}>
        <List.Item>
          {counted(checked, "transaction")} in one unbroken chain.{" "}
          {expected
            ? "It includes the hash above, so nothing up to that point has changed since you saw it."
            : "With no earlier hash, this shows only that it agrees with itself."}
          {withheld > 0 && ` Only the links of ${withheld} could be checked, since they are withheld.`}
        </List.Item>
        <List.Item>
          {secrets_opened > 0
            ? `${counted(secrets_opened, "revealed secret")}, each sealed beforehand just as it was shown.`
            : "No secret has been revealed yet."}
        </List.Item>
        <List.Item>
          No die was skipped or drawn twice. {counted(rolls_recomputed, "roll")} recomputed from a published seed.
          {rolls_unpublished > 0 && ` ${counted(rolls_unpublished, "roll")} cannot be until the seed is published.`}
        </List.Item>
      </List>
      <Text size="sm" mt="xs">
        Compare the latest hash with the other players': <Code>{hash}</Code>
      </Text>
    </Note>
  );
}

function Proof({ grants, grant }: { grants: Grant[]; grant: Grant }) {
  const { client, id } = useAccess();
  const { title = "Turnkeeper", turns = 0, archived_at } = useCampaign().data ?? {};
  const [remembered] = useState(witnessed(id));
  const [stage, setStage] = useState<Stage>();
  const [findings, setFindings] = useState<Findings>();
  async function check(expected: string | undefined) {
    setFindings(undefined);
    const found = await checkLog(client, id, expected?.toLowerCase(), (checked) =>
      setStage({ doing: `Checked ${checked}`, fraction: checked / (turns + 1) }),
    ).finally(() => setStage(undefined));
    if (found.errors.length === 0 && expected === remembered) vouchFor(id, found.hash);
    setFindings(found);
  }
  const publish = grant.role !== "spectator" && !archived_at && (
    <Action
      size="sm"
      done="The seed is published, and a new one is sealed. Check again."
      run={(turn_id) => client.call(endpoints.rotateSeed, { id, body: { turn_id } })}
    >
      Publish the dice seed
    </Action>
  );
  return (
    <Page title={title} grants={grants} id={id}>
      <Sheet>
        <Section
          title="Check the record"
          about="Your browser reads the whole log and works every hash out again for itself."
        >
          <Form submit="Check it" keep beside={publish} run={({ text }) => check(text("hash"))}>
            <TextInput
              name="hash"
              label="A hash that you saw earlier"
              description="This browser remembers the last one that it saw. Another player's will do too."
              defaultValue={remembered}
              pattern="\s*[0-9a-fA-F]{64}\s*"
            />
          </Form>
          <StageBar stage={stage} />
          {findings && <Verdict findings={findings} />}
        </Section>
        <Section title="What this does not prove">
          <List spacing="xs" size="sm">
            <List.Item>
              That the rulings were wise, or that the sheets and balances follow from the log. The package below checks
              those sums.
            </List.Item>
            <List.Item>
              Anything about what is still sealed. A GM could seal two rival secrets, and reveal the one that suits.
            </List.Item>
            <List.Item>
              That nobody saw a roll coming. The operator's database holds the seed, so an operator could foresee rolls,
              but not change them.
            </List.Item>
            <List.Item>Rolls made with real dice, or before the campaign was forked or imported.</List.Item>
            <List.Item>
              That this page is honest, since it came from the same server. For that, check the package with your own
              copy of Turnkeeper.
            </List.Item>
          </List>
          <Code block style={{ whiteSpace: "pre-wrap" }}>
            turnkeeper validate --campaign FILE.zip --expect-hash HASH
          </Code>
          <Group>
            <ExportButton id={id} title={title} audience="player">
              Download the player's package
            </ExportButton>
          </Group>
        </Section>
      </Sheet>
    </Page>
  );
}

export default function ProofPage({ grants, id }: { grants: Grant[]; id: string }) {
  const grant = grantAt(grants, id, ...AS_ANYONE);
  if (!grant) return <NotYours grants={grants} />;
  return (
    <AccessContext value={{ ...accessFor(grant), id }}>
      <Proof grants={grants} grant={grant} />
    </AccessContext>
  );
}
