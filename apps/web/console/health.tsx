import { SimpleGrid } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useRead } from "../api/access.ts";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Note, Row, Rows, Section } from "../kit/marks.tsx";
import { StuckTurns } from "./stuck-turns.tsx";
import { ToScreen } from "./to-screen.tsx";

const age = (seconds: number): string =>
  seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;

export function Health() {
  return (
    <Loaded query={useRead(endpoints.getOverview, {}, { refetchInterval: () => 2000 })}>
      {({ worker, waiting, oldest_seconds, held, lines, failed_turns, failed_deliveries }) => (
        <>
          {!worker && (
            <Note tone="bad" role="alert">
              No worker is running, so no turn is being played. Start one with `turnkeeper worker`.
            </Note>
          )}
          <SimpleGrid component="dl" cols={3} m={0}>
            {Object.entries({
              "Turns in line": waiting,
              "Longest wait": oldest_seconds === null ? "none" : age(oldest_seconds),
              "Held for a GM": held,
            }).map(([label, figure]) => (
              <div key={label} className="card stat">
                <dt className="eyebrow">{label}</dt>
                <dd>{figure}</dd>
              </div>
            ))}
          </SimpleGrid>
          {lines.length > 0 && (
            <Section title="Longest lines">
              <Rows items={lines} empty="">
                {(line) => (
                  <Row
                    key={line.campaign}
                    about={`${counted(line.waiting, "turn")}, the oldest for ${age(line.oldest_seconds)}`}
                  >
                    <ToScreen {...line} tab="play" />
                  </Row>
                )}
              </Rows>
            </Section>
          )}
          <StuckTurns failed={failed_turns} />
          <Section title="Failing deliveries">
            <Rows items={failed_deliveries} empty="None.">
              {(outlet) => (
                <Row key={outlet.outlet_id} about={outlet.error}>
                  <ToScreen {...outlet} tab="outlets" />{" "}
                  <Chip tone="bad">
                    {outlet.kind}, {outlet.stopped ? "stopped" : counted(outlet.failures, "failure")}
                  </Chip>
                </Row>
              )}
            </Rows>
          </Section>
        </>
      )}
    </Loaded>
  );
}
