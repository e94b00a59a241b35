import { Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import type { Group } from "../../../lib/client/group-endpoints.ts";
import { quotaRows } from "../../../lib/telling/quotas.ts";
import { Chip, Faint, Section } from "../kit/marks.tsx";

export const Usage = ({ group }: { group: Group }) => (
  <Section title="Usage" about="The operator sets the quotas. A day ends at midnight UTC.">
    <SimpleGrid component="dl" cols={{ base: 2, md: 4 }} m={0}>
      {quotaRows(group).map(({ measure, label, used, limit }) => {
        const [figure, quota] = [group.usage[measure], group.quotas[measure]];
        const isWaived = measure === "daily_tokens" && group.provider !== null;
        const isFull = quota !== null && figure >= quota && !isWaived;
        return (
          <div key={measure} className="gauge">
            <dt className="eyebrow">{label}</dt>
            <Stack component="dd" gap={4} m={0}>
              <div>
                <Text span ff="var(--book)" fw={600} size="xl">
                  {used}
                </Text>{" "}
                <Text span c="dimmed" size="sm">
                  {quota === null ? `(${limit})` : `of ${limit}`}
                </Text>{" "}
                {isFull && <Chip tone="bad">full</Chip>}
              </div>
              {quota !== null && (
                <Progress
                  aria-hidden
                  value={figure >= quota ? 100 : (100 * figure) / quota}
                  color={isFull ? "var(--bad)" : undefined}
                />
              )}
              {isWaived && <Faint>Its own key is not counted.</Faint>}
            </Stack>
          </div>
        );
      })}
    </SimpleGrid>
  </Section>
);
