import { Center, Text, VisuallyHidden } from "@mantine/core";
import { useMemo, useState } from "react";
import { receiptOf } from "../../../lib/campaign/receipt.ts";
import { rollText } from "../../../lib/telling/changes.ts";
import { tell } from "../../../lib/telling/turn.ts";
import { Action } from "../kit/actions.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { Faint } from "../kit/marks.tsx";
import { Prose } from "../kit/prose.tsx";
import { type Known, useQueue } from "./known.ts";
import type { Logged } from "./live.ts";
import { Spoken, Turn } from "./turn.tsx";

interface FeedProps {
  turns: Logged[];
  telling: ReadonlyMap<string, string>;
  earlier: (() => Promise<void>) | undefined;
  known: Known;
  ended: boolean;
}

/** A screen reader is given each new turn once and whole, and not the sentences as they stream or the past as it loads. */
function Announcer({ turns, known }: Pick<FeedProps, "turns" | "known">) {
  const [since] = useState(turns.at(-1)?.seq ?? 0);
  return (
    <VisuallyHidden component="div" role="log" aria-label="New turns">
      {turns.slice(-5).map((turn) => {
        if (turn.seq <= since || "withheld" in turn) return null;
        const { spoken, rolls, narration, changes, revealed } = tell(turn, known);
        return (
          <p key={turn.seq}>
            {[
              spoken && `${spoken.who ?? "A player"}: ${spoken.words}`,
              ...rolls.map(rollText),
              narration,
              ...revealed,
              ...changes,
            ]
              .filter(Boolean)
              .join(". ")}
          </p>
        );
      })}
    </VisuallyHidden>
  );
}

export function Feed({ turns, telling, earlier, known, ended }: FeedProps) {
  const undone = useMemo(
    () => new Set(turns.flatMap((turn) => ("withheld" in turn ? [] : (receiptOf(turn)?.undone ?? [])))),
    [turns],
  );
  const ruling =
    useQueue().data?.turns.filter(
      ({ status, turn_id }) =>
        status === "ADJUDICATING" && !turns.some((turn) => "turn_id" in turn && turn.turn_id === turn_id),
    ) ?? [];
  const told = [...telling.values()].join("");
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be within the keyboard's reach */}
      <section className="feed scrolls" aria-label="The story" tabIndex={0}>
        <div className="column">
          <Center>
            {earlier ? <Action run={earlier}>Earlier turns</Action> : <div className="eyebrow">The story begins</div>}
          </Center>
          {turns.map((turn) => (
            <Boundary key={turn.seq} what={`Turn ${turn.seq}`}>
              <Turn turn={turn} known={known} undone={"turn_id" in turn && undone.has(turn.turn_id)} />
            </Boundary>
          ))}
          {ended && (
            <Text role="status" ff="var(--book)" fs="italic" size="xl" ta="center" my="md">
              The End
            </Text>
          )}
          {(ruling.length > 0 || told) && (
            <article className="turn" aria-label="Being told" aria-busy>
              {ruling.map(({ turn_id, seat, declaration }) => (
                <Spoken key={turn_id} who={known.seatName(seat ?? "")} words={declaration} />
              ))}
              {told && <Prose text={told} />}
              <Faint>{told ? "Still being told. It stands only once it is committed." : "Being ruled on…"}</Faint>
            </article>
          )}
        </div>
      </section>
      <Announcer turns={turns} known={known} />
    </>
  );
}
