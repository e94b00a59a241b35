import { Group, Progress, Stack, Text } from "@mantine/core";
import { field } from "../../../lib/campaign/json.ts";
import { clock } from "../../../lib/telling/changes.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { Loaded } from "../kit/loaded.tsx";
import { Faint, Rows } from "../kit/marks.tsx";
import { useCommand } from "../table/known.ts";
import { Part } from "./part.tsx";

/** What runs against the party is a clock, and what the party works at is a track. */
const CLOCKS = ["COUNTDOWN_DEADLINE", "PRESSURE_ESCALATION"];
const MOST_SEGMENTS = 16;

const segments = (of: number) => Array.from({ length: of }, (_, index) => index);

function Clock({ done, of }: { done: number; of: number }) {
  const rim = (index: number) =>
    `${20 * Math.sin((2 * Math.PI * index) / of)} ${-20 * Math.cos((2 * Math.PI * index) / of)}`;
  return (
    <svg viewBox="-22 -22 44 44" width={52} height={52} aria-hidden="true" style={{ flex: "none" }}>
      {segments(of).map((index) => (
        <path
          key={index}
          d={`M0 0L${rim(index)}A20 20 0 0 1 ${rim(index + 1)}Z`}
          fill={index < done ? "var(--bad)" : "var(--raised)"}
          stroke="var(--mantine-color-dimmed)"
          strokeWidth={0.8}
        />
      ))}
    </svg>
  );
}

export function Projects() {
  return (
    <Part title="Clocks and tracks">
      <Loaded query={useCommand("projects")}>
        {({ content, progress = [] }) => (
          <Rows items={itemsOf(content, "projects")} empty="Nothing is under way.">
            {(project) => {
              const text = (key: string) => plain(field(project, key));
              const figure = progress.find(({ progress_id }) => progress_id === text("progress_id"));
              const [done, of] = [figure?.done ?? 0, figure?.of ?? 0];
              const segmented = Number.isInteger(of) && of > 1 && of <= MOST_SEGMENTS;
              const isClock = segmented && CLOCKS.includes(text("model_type"));
              return (
                <Group key={text("progress_id")} wrap="nowrap" gap="sm">
                  {isClock && <Clock done={done} of={of} />}
                  <Stack gap={4} flex={1}>
                    <Text fw={600} size="sm">
                      {text("title")}
                    </Text>
                    {segmented && !isClock && (
                      <div className="track">
                        {segments(of).map((index) => (
                          <span key={index} data-filled={index < done} />
                        ))}
                      </div>
                    )}
                    {!segmented && typeof figure?.fraction === "number" && (
                      <Progress value={100 * figure.fraction} aria-label={text("title")} />
                    )}
                    <Faint>
                      {of ? `${done} of ${of}` : clock(figure) || text("state")}
                      {text("status") !== "ACTIVE" && `, ${text("status").toLowerCase()}`}
                    </Faint>
                  </Stack>
                </Group>
              );
            }}
          </Rows>
        )}
      </Loaded>
    </Part>
  );
}
