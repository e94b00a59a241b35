import { Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { NewToken } from "../../../lib/client/shapes.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Row, Rows, Section, ShownOnce, when } from "../kit/marks.tsx";
import { useKnown } from "../table/known.ts";

const DAY = 86_400;
const LIFETIMES = [
  { value: `${7 * DAY}`, label: "a week" },
  { value: "3600", label: "an hour" },
  { value: `${DAY}`, label: "a day" },
  { value: `${30 * DAY}`, label: "30 days" },
];

function Invites() {
  const { client, id } = useAccess();
  const known = useKnown();
  const [url, setUrl] = useState<string>();
  const guests = [
    { value: "player", label: "a new player" },
    { value: "spectator", label: "a spectator" },
    { value: "gm", label: "another GM" },
    ...known.seats.map(({ seat }) => ({
      value: `player ${seat}`,
      label: `${known.seatName(seat) ?? seat}, on another device`,
    })),
  ];
  return (
    <Section title="Invites">
      <Form
        submit="Make an invite link"
        keep
        run={async ({ text }) => {
          const [, role, seat] = text("guest")?.match(/^(\w+)(?: (.+))?$/s) ?? [];
          const body = {
            role: NewToken.shape.role.parse(role),
            seat,
            uses: Number(text("uses")),
            seconds: Number(text("seconds")),
          };
          setUrl((await client.call(endpoints.createInvite, { id, body })).url);
        }}
      >
        <Group grow align="end" preventGrowOverflow={false}>
          <NativeSelect name="guest" label="For" data={guests} />
          <TextInput
            name="uses"
            label="Uses"
            type="number"
            min={1}
            max={100}
            defaultValue={1}
            required
            withAsterisk={false}
          />
          <NativeSelect name="seconds" label="Lasting" data={LIFETIMES} />
        </Group>
      </Form>
      {url && <ShownOnce label="The invite link" value={url} />}
      <Loaded query={useRead(endpoints.listInvites, { id })}>
        {({ invites }) => (
          <Rows items={invites} empty="No invite is open.">
            {({ invite_id, role, links_channel, uses_left, expires_at }) => (
              <Row
                key={invite_id}
                about={`${counted(uses_left, "use")} left, until ${when(expires_at)}`}
                actions={
                  <Action run={() => client.call(endpoints.revokeInvite, { id, invite_id })}>Revoke the invite</Action>
                }
              >
                {links_channel ? "To link a Discord channel" : `For a ${role === "gm" ? "GM" : role}`}
              </Row>
            )}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

export function Seats() {
  const { client, id } = useAccess();
  const known = useKnown();
  const characters = known.records.filter(({ type }) => type === "character");
  return (
    <>
      <Invites />
      <Section title="Seats">
        <Rows items={known.seats} empty="Nobody has sat down yet.">
          {({ seat, name, character }) => (
            <Row
              key={seat}
              about={character ? `Plays ${known.nameOf(character)}` : "Has no character"}
              actions={
                <>
                  {character ? (
                    <Action
                      confirm="Its player can then pick or make another character."
                      run={() => client.call(endpoints.bindSeat, { id, seat, body: { character: null } })}
                    >
                      Free the character
                    </Action>
                  ) : (
                    characters
                      .filter((one) => !known.seats.some((taken) => taken.character === one.id))
                      .slice(0, 6)
                      .map((one) => (
                        <Action
                          key={one.id}
                          run={() => client.call(endpoints.bindSeat, { id, seat, body: { character: one.id } })}
                        >
                          Give {one.name}
                        </Action>
                      ))
                  )}
                  <Button component="a" href={`#/table/${id}/${encodeURIComponent(seat)}`} size="xs" variant="default">
                    See as {known.seatName(seat) ?? "this player"}
                  </Button>
                </>
              }
            >
              {name ?? "A player who gave no name"}
            </Row>
          )}
        </Rows>
      </Section>
      <Section title="Who can get in" about="Revoking takes effect within a second. The seat and its character stay.">
        <Loaded query={useRead(endpoints.listTokens, { id })}>
          {({ tokens }) => (
            <Rows
              items={tokens.filter(({ revoked_at }) => !revoked_at)}
              empty="Only the operator, and the owners of its group."
            >
              {({ token_id, role, name, via, created_at }) => (
                <Row
                  key={token_id}
                  about={`${role}${via ? `, by ${via === "discord" ? "Discord" : "a bot"}` : ""}, since ${when(created_at)}`}
                  actions={
                    <Action
                      confirm={`${name ?? "They"} will be shut out at once.`}
                      run={() => client.call(endpoints.revokeToken, { id, token_id })}
                    >
                      Revoke
                    </Action>
                  }
                >
                  {name ?? "Unnamed"}
                </Row>
              )}
            </Rows>
          )}
        </Loaded>
      </Section>
    </>
  );
}
