/** Gets from whatever token the user has to a player's seat in some campaign. */
import { field } from "../../../lib/campaign/json.ts";
import { ENDED } from "../../../lib/campaign/rows.ts";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ApiError, hasCode } from "../../../lib/client/errors.ts";
import { STARTER } from "../../../lib/dm/starter/starter.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { descriptionIn } from "../../../lib/telling/views.ts";
import { connect, connectToCampaign, type ServerOptions } from "../connect.ts";
import type { Adjudicator } from "../flags/shared.ts";
import { remember, savedGames } from "./saved.ts";
import type { Screen } from "./screen.ts";

export interface PlayOptions extends ServerOptions {
  campaign?: string;
  character?: string;
  adjudicator?: Adjudicator;
  new?: true;
}

export interface Seating {
  /** Never a GM's, so that nothing sealed can reach the screen. */
  client: Client;
  id: string;
  seat?: string;
  character?: string;
  /** For one who sits down at the starter adventure for the first time. */
  opening?: string;
}

/** Gives nothing where the server says that this token may not, or that there is no such thing. */
async function ifAllowed<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ApiError && [401, 403, 404].includes(error.problem.status)) return undefined;
    throw error;
  }
}

async function startAdventure(client: Client, { adjudicator, dataDir }: PlayOptions): Promise<string> {
  const { id } = await client
    .call(endpoints.createCampaign, { body: { starter: true, adjudicator } })
    .catch((error) => {
      const isGuest = hasCode(error, "forbidden");
      throw isGuest ? new Error("only the operator or a group's owner can start a new adventure") : error;
    });
  remember({ campaign: id }, dataDir);
  return id;
}

async function chooseCampaign(client: Client, options: PlayOptions, screen: Screen): Promise<string | undefined> {
  if (options.campaign !== undefined) return options.campaign;
  if (options.new || options.adjudicator) return startAdventure(client, options);

  const { campaign } = await client.call(endpoints.me, {});
  if (campaign) return campaign;

  const [latest] = savedGames(options.dataDir);
  const saved = latest && (await ifAllowed(client.call(endpoints.getCampaign, { id: latest.campaign })));
  if (saved) {
    const { content } = await client.call(endpoints.runCommand, { id: saved.id, name: "status" });
    if (field(content, "phase") !== ENDED) {
      const answer = await screen.ask(`Resume "${saved.title}"? [Y/n] `);
      if (answer === undefined) return undefined;
      if (!/^\s*n(?:o|ew)?\s*$/i.test(answer)) return saved.id;
    }
  }
  return startAdventure(client, options);
}

interface Choice {
  id: string;
  name: string;
  pitch?: string;
}

const named = (choices: Choice[], answer: string): Choice | undefined =>
  choices.find(({ id, name }, index) =>
    [`${index + 1}`, id, name, name.split(" ")[0]].some((way) => way?.toLowerCase() === answer.trim().toLowerCase()),
  );

async function pickCharacter(choices: Choice[], screen: Screen): Promise<Choice | undefined> {
  screen.gap();
  screen.say("Who will you be?", "title");
  for (const [index, { name, pitch }] of choices.entries()) {
    screen.gap();
    screen.say(`  ${index + 1}. ${name}`, "speaker");
    if (pitch) screen.say(`     ${pitch}`);
  }
  screen.gap();
  for (;;) {
    const answer = await screen.ask("Number or name: ");
    if (answer === undefined || answer.trim() === "/quit") return undefined;
    const choice = named(choices, answer);
    if (choice) return choice;
    screen.say(`Type a number from 1 to ${choices.length}, or a name.`, "notice");
  }
}

async function makeSeat(gm: Client, id: string, options: PlayOptions, screen: Screen): Promise<Seating | undefined> {
  const [{ title }, sheets, { seats }] = await Promise.all([
    gm.call(endpoints.getCampaign, { id }),
    gm.call(endpoints.runCommand, { id, name: "sheet" }),
    gm.call(endpoints.listSeats, { id }),
  ]);
  const starter = title === STARTER.title ? STARTER : undefined;
  const seatOf = (character?: string) => seats.find((seat) => character && seat.character === character)?.seat;
  const choices = itemsOf(sheets.content, "records").map((record): Choice => {
    const character = plain(field(record, "id"));
    const pitch = seatOf(character) ? "Already has a seat, which you would share." : descriptionIn(record);
    return { id: character, name: plain(field(record, "name")), pitch };
  });

  let choice: Choice | undefined;
  if (options.character !== undefined) {
    choice = named(choices, options.character);
    if (!choice) throw new Error(`--character must be one of: ${plain(choices.map((each) => each.id))}`);
  } else if (choices.length > 0) {
    choice = await pickCharacter(choices, screen);
    if (!choice) return undefined;
  }
  const character = choice?.id;
  const body = { role: "player" as const, name: choice?.name ?? "Player", seat: seatOf(character), character };
  const issued = await gm.call(endpoints.createToken, { id, body });
  const [token, seat] = [issued.token, issued.seat ?? undefined];
  remember({ campaign: id, token, seat, character }, options.dataDir);
  return { client: gm.as(token), id, seat, character, opening: seats.length === 0 ? starter?.opening : undefined };
}

/** Gives nothing if the user leaves before sitting down. */
export async function takeSeat(options: PlayOptions, screen: Screen): Promise<Seating | undefined> {
  const { campaign } = options;
  const client = await (campaign === undefined ? connect(options) : connectToCampaign({ ...options, campaign }));
  const id = await chooseCampaign(client, options, screen);
  if (id === undefined) return undefined;

  const me = await client.call(endpoints.me, {});
  if (me.role === "player" || me.role === "spectator") {
    if (options.character !== undefined) {
      throw new Error("--character needs a GM's token: a player's token plays the character bound to its seat");
    }
    return { client, id, seat: me.seat ?? undefined, character: me.character ?? undefined };
  }
  const saved = savedGames(options.dataDir).find(
    (game) => game.campaign === id && (options.character === undefined || options.character === game.character),
  );
  const player = saved?.token ? client.as(saved.token) : undefined;
  if (!saved || !player || !(await ifAllowed(player.call(endpoints.getCampaign, { id })))) {
    return makeSeat(client, id, options, screen);
  }
  remember(saved, options.dataDir);
  return { client: player, id, seat: saved.seat, character: saved.character };
}
