import { Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Json } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import { typedSecret } from "../../../lib/telling/turn.ts";
import { useAccess, useRead } from "../api/access.ts";
import { requireAsSent } from "../api/resend.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Faint, Row, Rows, Section } from "../kit/marks.tsx";
import { InPlay } from "../table/archived.tsx";
import { useKnown } from "../table/known.ts";

const SHOWN = 100;

export function Secrets() {
  const { client, id } = useAccess();
  const known = useKnown();
  const [filter, setFilter] = useState("");
  const [listener, setListener] = useState("");
  const seat = listener || known.seats[0]?.seat;
  const commit = (turn_id: string, declaration: string, delta: Json) =>
    client.call(endpoints.playTurn, { id, body: { turn_id, declaration, delta } }).then(requireAsSent);
  return (
    <>
      <InPlay>
        <Section
          title="Seal a secret"
          about="The log gets only a commitment to it. When you reveal it, the players can see that it was there all along."
        >
          <Form
            submit="Seal it"
            done="Sealed."
            run={({ text, turnId }) =>
              commit(turnId, "/seal", { seal: [typedSecret(turnId, text("secret"), text("terms"))] })
            }
          >
            <Textarea name="secret" label="What is true" required />
            <TextInput
              name="terms"
              label="Words that would give it away"
              description="Between commas. Narration that uses one is refused."
            />
          </Form>
        </Section>
      </InPlay>
      <Loaded query={useRead(endpoints.listSecrets, { id })}>
        {({ sealed, revealed }) => {
          const found = sealed
            .filter((row) => row.kind !== "file" && rowText(row).toLowerCase().includes(filter.toLowerCase()))
            .reverse();
          return (
            <>
              <Section title="Sealed">
                <Group grow>
                  <TextInput label="Find" value={filter} onChange={({ target }) => setFilter(target.value)} />
                  {seat && (
                    <NativeSelect
                      label="Whisper to"
                      value={seat}
                      data={known.seats.map((one) => ({
                        value: one.seat,
                        label: known.seatName(one.seat) ?? one.seat,
                      }))}
                      onChange={({ target }) => setListener(target.value)}
                    />
                  )}
                </Group>
                <Rows items={found.slice(0, SHOWN)} empty="Nothing is sealed.">
                  {(row) => {
                    const ref = { kind: row.kind, id: row.id };
                    return (
                      <Row
                        key={row.commitment}
                        about={[
                          row.kind,
                          `sealed at turn ${row.sealed_at}`,
                          row.terms.length > 0 && `terms: ${row.terms.join(", ")}`,
                        ]
                          .filter(Boolean)
                          .join(" · ")}
                        actions={
                          <InPlay>
                            {seat && (
                              <Action
                                done="Whispered."
                                confirm={`${known.seatName(seat) ?? "That seat"} will read this, and that cannot be undone: ${rowText(row)}`}
                                run={(turnId) => commit(turnId, "/seal", { whisper: [{ sealed_id: ref, seat }] })}
                              >
                                Whisper
                              </Action>
                            )}
                            <Action
                              confirm={`The whole table will read this, and that cannot be undone: ${rowText(row)}`}
                              run={(turnId) => commit(turnId, "/reveal", { reveal: [ref] })}
                            >
                              Reveal
                            </Action>
                          </InPlay>
                        }
                      >
                        {rowText(row)}
                      </Row>
                    );
                  }}
                </Rows>
                {found.length > SHOWN && <Faint>And {found.length - SHOWN} more. Type above to find one.</Faint>}
              </Section>
              <Section title="Revealed">
                <Rows items={revealed} empty="Nothing yet.">
                  {(row) => <div key={row.id}>{rowText(row)}</div>}
                </Rows>
              </Section>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
