import { Group, Text } from "@mantine/core";
import { memo } from "react";
import type { Roll } from "../../../lib/campaign/receipt.ts";
import { verdictText, workingOf } from "../../../lib/telling/changes.ts";
import { askedText, isQuiet, tell } from "../../../lib/telling/turn.ts";
import { Chip, Faint, Note, type Tone } from "../kit/marks.tsx";
import { Prose } from "../kit/prose.tsx";
import type { Known } from "./known.ts";
import type { Logged } from "./live.ts";

const MOST_CHANGES = 24;

const toneOf = ({ success, mixed }: Roll): Tone =>
  success === undefined ? "plain" : success ? "good" : mixed ? "accent" : "bad";

export const Die = ({ roll }: { roll: Roll }) => (
  <Group gap="sm" wrap="nowrap" className={`tone-${toneOf(roll)}`}>
    <span className="die">{roll.total}</span>
    <div>
      <div className="eyebrow">{[roll.label, verdictText(roll)].filter(Boolean).join(" · ") || "Roll"}</div>
      <Faint>
        {workingOf(roll)}
        {roll.difficulty !== undefined && ` against ${roll.difficulty}`}
        {roll.physical && ", with real dice"}
      </Faint>
    </div>
  </Group>
);

export const Changes = ({ lines }: { lines: string[] }) =>
  lines.length > 0 && (
    <Group gap={6}>
      {[...lines.slice(0, MOST_CHANGES).entries()].map(([place, line]) => (
        <Chip key={place} tone={/(^|: )−/.test(line) ? "bad" : /(^|: )\+/.test(line) ? "good" : "plain"}>
          {line}
        </Chip>
      ))}
      {lines.length > MOST_CHANGES && <Chip>and {lines.length - MOST_CHANGES} more</Chip>}
    </Group>
  );

export const Spoken = ({ who, words }: { who: string | undefined; words: string }) => (
  <div className="spoken tone-accent" dir="auto">
    <div className="eyebrow">{who ?? "A player"}</div>
    {words}
  </div>
);

export const Turn = memo(({ turn, known, undone }: { turn: Logged; known: Known; undone: boolean }) => {
  if ("withheld" in turn) return <Note tone="sealed">{turn.withheld}</Note>;
  const told = tell(turn, known);
  if (isQuiet(told)) return null;
  const { spoken, rolls, narration, changes, revealed, asked } = told;
  return (
    <article className="turn" aria-label={`Turn ${turn.seq}`} data-undone={undone}>
      {undone && <div className="eyebrow">Taken back</div>}
      {spoken && <Spoken {...spoken} />}
      {[...rolls.entries()].map(([place, roll]) => (
        <Die key={place} roll={roll} />
      ))}
      {narration && <Prose text={narration} />}
      {[...revealed.entries()].map(([place, text]) => (
        <Note key={place} tone="sealed">
          {text}
        </Note>
      ))}
      <Changes lines={changes} />
      {asked.map((request) => (
        <Text key={request.id} size="sm">
          The GM asks {known.seatName(request.seat) ?? "a player"} to roll {askedText(request)}.
        </Text>
      ))}
    </article>
  );
});
