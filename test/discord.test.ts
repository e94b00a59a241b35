import { generateKeyPairSync } from "node:crypto";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { cli, envOf } from "./support/cli.ts";
import { snowflake, startDiscord } from "./support/discord.ts";
import { fullGame } from "./support/full-game.ts";
import { check, gated, pay, ruling, scriptModel } from "./support/model.ts";
import { unpack } from "./support/package.ts";
import { NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, startCluster } from "./support/server.ts";
import { CAMP, secret } from "./support/world.ts";

let [discord, provider, cluster, api, worker] = [];
beforeAll(async () => {
  [discord, provider] = [await startDiscord(), await startProvider()];
  cluster = await startCluster({
    ...discord.env,
    ...provider.env(),
    DISCORD_CAMPAIGNS_PER_SERVER: "2",
    TURNKEEPER_ALLOWED_HOSTS: "127.0.0.1",
  });
  [api, worker] = [await cluster.start("api"), await cluster.start("worker")];
  discord.endpoint = api.url;
  expect(await cli(discord.env, "discord", "register")).toMatchObject({
    exit: 0,
    invite_url: expect.stringContaining(`client_id=${discord.env.DISCORD_APPLICATION_ID}`),
  });
});
afterEach(() => {
  discord.meddle = () => undefined;
  expect(discord.faults.splice(0)).toEqual([]);
  expect(discord.seenBy() + cluster.output()).not.toMatch(/CANARY|WHISPERED/i);
});
afterAll(() => Promise.all([cluster.stop(), provider.stop(), discord.stop()]));

/** Waits, since any reply may have been deferred. */
async function says(pending, text) {
  const message = await pending;
  await eventually(() => expect(message.content).toMatch(text));
  return message;
}

const shows = (channel, text) =>
  eventually(() => {
    const found = channel.shown().findLast(({ content }) => content.match(text));
    expect(found, `${text} in ${channel.shown().map(({ content }) => content)}`).toBeDefined();
    return found;
  });

const timesShown = (channel, text) => channel.shown().filter(({ content }) => content.includes(text)).length;

async function sit(channel, name, character) {
  const person = channel.person(name);
  await says(person.pick(await says(person.run("join"), "Who will you be"), character), `You are **${character}`);
  return person;
}

async function linked(table, adjudicator = "team") {
  await api.call("PATCH", `${table.path}/settings`, { adjudicator });
  const channel = discord.channel();
  const gm = channel.person("host", { manager: true });
  const { code } = await cli(envOf(api), "discord", "code", "--campaign", table.id);
  await says(gm.run("campaign link", { code }), "is now played here");
  return { table, channel, gm, code };
}

const camp = async (adjudicator = undefined) =>
  linked(
    await newTable(api, {
      ...CAMP,
      seal: [secret("ambush", "CANARY-1 waits"), secret("ford", "The ford is passable at dusk.")],
    }),
    adjudicator,
  );

async function killWorker() {
  await worker.stop("SIGKILL");
  worker = await cluster.start("worker");
}

test("only what Discord has signed, lately, is heard", async () => {
  expect(await (await discord.post({ type: 1 })).json()).toEqual({ type: 1 });
  for (const spoiled of [
    { key: generateKeyPairSync("ed25519").privateKey },
    { tamper: " " },
    { timestamp: "1700000000" },
  ])
    expect((await discord.post({ type: 1 }, spoiled)).status).toBe(401);
  for (const signature of [undefined, "zz", "ab".repeat(64)])
    expect(
      (await api.post("/v1/discord/interactions", { type: 1 }, signature && { "x-signature-ed25519": signature }))
        .status,
    ).toBe(401);
  expect((await cli({ ...discord.env, DISCORD_BOT_TOKEN: "wrong" }, "discord", "register")).error).toMatch(
    /DISCORD_BOT_TOKEN/,
  );
});

test("three players go from link to export, through redeliveries and a worker killed mid-turn", async () => {
  const { table, channel, gm } = await camp();
  const [north, south, east] = [
    await sit(channel, "north", "Ila"),
    await sit(channel, "south", "Bram"),
    channel.person("east"),
  ];
  const form = await east.press(await says(east.run("join"), "Who will you be"), "Make a character");
  await (await says(east.fill(form, { name: "Tove", description: "A tinker." }), "You are **Tove")).again();
  await says(east.run("sheet"), "A tinker");

  const narration = gated("The guard waves the party through.");
  const asked = scriptModel(provider, {
    referee: [ruling({ checks: [check()], effects: [pay(5, { chosen: "pay the toll" })] }), ruling({})],
    narrator: [narration, narration, "The wind rises."],
  });
  const toll = await says(north.run("act", { action: "I pay the toll." }), "Being ruled on");
  const long = await says(south.fill(await south.run("act"), { action: "I watch the wall." }), "In line");
  const second = await says(east.run("act", { action: "I run off." }), "In line");
  await Promise.all([toll.again(), long.again(), toll.again()]);
  await says(south.press(second, "Withdraw"), "Only its own seat");
  await says(east.press(second, "Withdraw"), "Withdrawn");
  await eventually(() => expect(asked.narrator).toHaveLength(1));
  await killWorker();
  narration.open();
  await says(toll, /Ila.*\n> I pay the toll\.\n\*\*🎲 Climb.*against 11.*\n\nThe guard waves.*\n\n-# • −5 coin/);
  await says(long, "The wind rises");
  expect((await says(second, "Withdrawn")).components).toEqual([]);
  await Promise.all([toll.again(), second.again()]);

  await says(gm.run("gm roll", { dice: "1d20", difficulty: 12, player: "Bram" }), "Asked");
  const request = await shows(channel, "asks Bram to roll 1d20 against 12");
  await says(north.press(request, "roll 1d20"), "somebody else");
  await says(south.press(request, "roll 1d20"), /🎲.*against 12/);
  await says(east.run("roll", { dice: "2d6+1 # Luck" }), "🎲 Luck");
  await says(east.run("roll", { dice: "2d" }), "Not played");

  await says(gm.run("gm whisper", { player: "Ila", secret: "WHISPERED: the guard lies" }), "Whispered");
  const note = await shows(channel, "behind the screen");
  await says(north.press(note, "whisper"), "the guard lies");
  await says(south.press(note, "whisper"), "Nothing has been whispered");
  await says(gm.run("gm seal", { secret: "CANARY-2 is the traitor", terms: "CANARY-term, turncoat" }), "Sealed");
  await says(gm.run("gm narrate", { narration: "A turncoat passes." }), /terms/);
  const [ford] = await gm.type("gm reveal", "sealed", "ford");
  await says(gm.run("gm reveal", { sealed: ford.value }), "Revealed");
  await shows(channel, "★ Revealed: The ford is passable");
  await says(
    gm.fill(await gm.run("gm narrate"), {
      narration: "A purse is lost.",
      delta: '{"ledger_append":[{"account":"coin","amount":-9,"unit":"coin","memo":""}]}',
    }),
    "Told",
  );
  await says(gm.run("gm undo", { reason: "Too harsh." }), "Taken back");
  await shows(channel, "1 turn taken back: Too harsh");
  await says(north.run("ledger"), "115 coin");
  await says(north.run("save"), "Marked");
  await shows(channel, "Checkpoint saved");

  const exported = await says(gm.run("gm export"), "every secret");
  expect((await (await unpack(exported.files[0])).validate()).errors).toEqual([]);
  const declared = (await table.log()).map(({ declaration }) => declaration);
  expect(declared.filter((text) => /^I |^\/join/.test(text))).toEqual([
    "/join Tove",
    "I pay the toll.",
    "I watch the wall.",
  ]);
  expect((await table.turn(`discord:${toll.interaction}`)).status).toBe("COMMITTED");
  expect([timesShown(channel, "The guard waves"), timesShown(channel, "The wind rises")]).toEqual([1, 1]);
  expect(discord.seenBy(north)).toMatch(/WHISPERED/);
  expect(discord.seenBy(north)).not.toMatch(/CANARY/);
  for (const person of [south, east]) expect(discord.seenBy(person)).not.toMatch(/CANARY|WHISPERED/);
});

test("the GM rules on held turns by button, and the result goes to the channel once the token is dead", async () => {
  const { table, channel, gm } = await camp("gm");
  const north = await sit(channel, "north", "Ila");
  const [climb, leap] = [
    await says(north.run("act", { action: "I climb." }), "Waiting for the GM"),
    await says(north.run("act", { action: "I leap." }), "Waiting for the GM"),
  ];
  await says(north.press(climb, "review"), "for this campaign's GM");
  await says(north.fill(await north.press(climb, "rule"), { narration: "I win." }), "for this campaign's GM");
  await says(gm.fill(await gm.press(leap, "reject"), { reason: "Too far." }), "Rejected");
  await says(leap, /Not played.*Too far/);

  scriptModel(provider, { narrator: ["A first telling.", "The top is windy."] });
  const first = await says(gm.press(await says(gm.press(climb, "review"), "I climb"), "draft"), "A first telling");
  const draft = await says(gm.press(first, "Draft again"), /CANARY-reasoning.*The top is windy/s);
  await says(gm.press(first, "Approve"), "replaced");
  discord.ageTokens();
  await says(gm.press(draft, "Approve"), "Committed");
  expect(await shows(channel, "The top is windy")).not.toBe(climb);
  expect((await says(climb, "was ruled on")).components).toEqual([]);

  const elsewhere = await table.as("player", { character: "bram" });
  await elsewhere.post("/turns", { turn_id: "é".repeat(200), declaration: "I knock." }, NO_WAIT);
  const knock = await shows(channel, /Bram.*I knock.*Waiting for the GM/s);
  await says(gm.pick(await says(gm.run("gm held"), "Waiting for you: 1"), "I knock"), "I knock");
  await says(gm.run("gm resolve", { turn: "knock", delta: "{" }), "delta");
  await says(gm.fill(await gm.press(knock, "rule"), { narration: "Nobody answers." }), "Committed");
  await shows(channel, /I knock.*Nobody answers/s);
  expect((await says(knock, "was ruled on")).components).toEqual([]);
});

test("a long story from elsewhere arrives once and in order, through a 429 and a worker killed mid-post", async () => {
  const { table, channel } = await camp();
  const paragraphs = Array.from({ length: 8 }, (_, index) => `Part ${index} ${"of the long road ".repeat(80)}ends.`);
  const [meddlings, seen] = [[undefined, "429", undefined, "lose"], []];
  discord.meddle = () => seen.push(meddlings.shift()) && seen.at(-1);
  await table.commit("long", {}, { narration: paragraphs.join("\n\n") });
  await eventually(() => expect(seen).toContain("lose"));
  await killWorker();
  await table.commit("next", {}, { narration: "@everyone <@1> **🎲 20** https://example.com" });
  await shows(channel, "everyone");
  expect(
    channel
      .shown()
      .slice(1)
      .map(({ content }) => content),
  ).toEqual([...paragraphs, "\\@everyone \\<\\@1\\> \\*\\*🎲 20\\*\\* https\\://example.com"]);
});

test("a message that Discord refuses holds nothing up, and leaves no reply thinking", async () => {
  const { table, channel, gm } = await camp("oracle");
  const north = await sit(channel, "north", "Ila");
  const hook = snowflake();
  await table.post("/webhooks", { url: `${discord.url}/webhooks/${hook}/token`, format: "discord" });
  const parts = ["First", "Blocked", "Shaky"].map((word) => `${word} ${"and on ".repeat(200)}end.`);
  const once = { Shaky: [502], Later: [401] };
  discord.meddle = ({ url, body, files }) => {
    if (files.length > 0) return 403;
    if (body.content.includes("Blocked")) return 400;
    return (
      url.includes(hook) ? body.content.startsWith("Shaky") && once.Shaky : body.content === "Later." && once.Later
    )?.pop?.();
  };
  await table.commit("1", {}, { narration: parts.join("\n\n") });
  await table.commit("2", {}, { narration: "Later." });
  const told = [parts[0], expect.stringContaining("Discord refused"), parts[2], "Later."];
  const inChannel = (id) =>
    discord.messages.filter((one) => one.channel === id && !one.only).map(({ content }) => content);
  await eventually(() => expect([inChannel(channel.id).slice(1), inChannel(hook)]).toEqual([told, told]));
  await says(north.run("act", { action: "I shout Blocked." }), "Discord refused");
  await says(gm.run("gm export"), "did not reach Discord");
});

test("a result that is delivered twice is shown once", async () => {
  const { table, channel } = await camp("oracle");
  const north = await sit(channel, "north", "Ila");
  await says(north.run("roll", { dice: "1d6 # Luck" }), "🎲 Luck");
  const rewind = `UPDATE outlet SET cursor = cursor - 1 FROM campaign_head h
    WHERE outlet.campaign_id = $1 AND h.campaign_id = $1 AND cursor = h.event_seq AND holder IS NULL`;
  await eventually(async () => expect((await cluster.sql.query(rewind, [table.id])).rowCount).toBe(1));
  await table.commit("next", {}, { narration: "Dawn." });
  await shows(channel, "Dawn");
  expect(timesShown(channel, "🎲 Luck")).toBe(1);
});

test("a reply whose token is dead stops waiting when its turn is withdrawn or rejected", async () => {
  const { channel, gm } = await camp("gm");
  const north = await sit(channel, "north", "Ila");
  const climb = await says(north.run("act", { action: "I climb." }), "Waiting for the GM");
  const leap = await says(north.run("act", { action: "I leap." }), "Waiting for the GM");
  discord.ageTokens();
  await says(north.press(climb, "Withdraw"), "Withdrawn");
  await says(gm.fill(await gm.press(leap, "reject"), { reason: "Too far." }), "Rejected");
  expect(await shows(channel, /I leap.*Too far/s)).not.toBe(leap);
  expect([(await says(climb, "Withdrawn")).components, (await says(leap, "was ruled on")).components]).toEqual([
    [],
    [],
  ]);
});

test("a stale button rules on no other turn, and a shared name whispers to nobody", async () => {
  const { table, channel, gm } = await camp("gm");
  const elsewhere = await table.as("player", { character: "bram" });
  await elsewhere.post("/turns", { turn_id: "1", declaration: "I knock." }, NO_WAIT);
  const form = await gm.press(await shows(channel, "I knock"), "rule");
  await table.withdraw("1");
  await elsewhere.post("/turns", { turn_id: "2", declaration: "I pay 10 coin." }, NO_WAIT);
  await shows(channel, "I pay 10");
  await says(gm.fill(form, { narration: "Nobody answers." }), "no such held turn");

  await sit(channel, "north", "Ila");
  const mimic = channel.person("mimic");
  await says(mimic.fill(await mimic.press(await says(mimic.run("join"), "Who"), "Make"), { name: "Ila" }), "You are");
  await says(gm.run("gm whisper", { player: "Ila", secret: "WHISPERED" }), "more than one player");
  expect((await gm.type("gm whisper", "player", "ila")).map(({ name }) => name).sort()).toEqual([
    "Ila (mimic)",
    "Ila (north)",
  ]);
});

test("while the database is held up, replies are deferred in time, as private as they will be", async () => {
  const { channel, gm } = await camp("oracle");
  const north = await sit(channel, "north", "Ila");
  const jam = await cluster.sql.connect();
  await jam.query("BEGIN; LOCK discord_channel");
  const replies = await Promise.all([
    north.run("act", { action: "I look around." }),
    north.run("pause"),
    gm.run("gm seal", { secret: "CANARY-3" }),
    north.run("status", { share: true }),
    north.type("sheet", "name", ""),
  ]).finally(() => jam.query("COMMIT").finally(() => jam.release()));
  expect(replies.pop()).toEqual([]);
  expect(replies.map(({ deferred, only }) => [deferred, only])).toEqual([
    [true, undefined],
    [true, north.id],
    [true, gm.id],
    [true, undefined],
  ]);
  await Promise.all([says(replies[1], "Nobody is told"), says(replies[2], "Sealed"), says(replies[3], "Camp")]);
  expect((await shows(channel, "paused")).content).not.toMatch(/north|Ila/);
  await says(gm.run("resume"), "resumes");
  await says(replies[0], /> I look around\.\n(?!-#)/);
});

test("a manager starts the starter adventure in a thread, within the allowance, and can move it", async () => {
  const guild = snowflake();
  const [thread, other, third] = [
    discord.channel({ guild, type: 11 }),
    discord.channel({ guild }),
    discord.channel({ guild }),
  ];
  const host = thread.person("host", { manager: true });
  await says(host.run("status"), "No campaign is played here");
  await says(thread.person("north").run("campaign start"), "Manage Server");
  await says(
    discord.channel({ guild, type: 11, permissions: "3072" }).person("host", host).run("campaign start"),
    "may not post",
  );
  const welcome = await says(host.run("campaign start", { adjudicator: "oracle" }), "Merrow End");
  await Promise.all([welcome.again(), welcome.again()]);
  await says(host.run("campaign start"), "played here already");
  await shows(thread, "For three hundred years");
  await says(host.run("act", { action: "I wait." }), "/join first");
  await says(host.pick(await says(host.press(welcome, "Join"), "Who will"), "Pell"), "You are");
  await says(host.run("act", { action: "I search the skiff." }), "🎲");
  expect(timesShown(thread, "For three hundred years")).toBe(1);

  await says(other.person("host", host).run("campaign start", { title: "# Blank" }), "\\# Blank");
  const moved = third.person("host", host);
  await says(moved.run("campaign start", { title: "One more" }), "allows no more");
  const [, code] = (await says(host.run("campaign unlink"), "nothing was deleted")).content.match(/code `(\w+)`/);
  await says(moved.run("campaign link", { code }), "Merrow End");
  await says(host.run("campaign link", { code }), "used up");
  await says(moved.run("join"), "You are **Pell");
  await says(moved.run("gm held"), "No turn is waiting");

  const { groups } = (await api.get("/v1/groups")).body;
  const theirs = groups.filter(({ name }) => name.includes(guild));
  expect(theirs).toMatchObject([{ campaigns: 2, quotas: { campaigns: 20 } }]);
  expect((await api.get(`/v1/audit?group=${theirs[0].group_id}&action=campaign_created`)).body.entries).toHaveLength(2);
});

test("only the right code links a channel or makes a GM, and a private link opens one's own seat", async () => {
  const table = await newTable(api, CAMP);
  const invite = async (body, at = table) => (await at.post("/invites", body)).body;
  const channel = discord.channel();
  const [manager, north] = [channel.person("manager", { manager: true }), channel.person("north")];
  await says(manager.run("campaign link", { code: (await invite({ role: "player" })).code }), "no open code");
  await says(
    manager.run("campaign link", {
      code: (await cli(envOf(api), "discord", "code", "--campaign", table.id, "--no-gm")).code,
    }),
    "now played here",
  );
  await says(manager.run("gm export"), "for this campaign's GM");
  await says(
    north.run("join", { code: (await invite({ role: "gm" }, await newTable(api))).code }),
    "not a GM's invite",
  );
  await says(north.run("join", { code: (await invite({ role: "gm" })).url }), "You are a GM");
  expect((await api.get(`/v1/audit?campaign=${table.id}&action=invite_accepted`)).body.entries).toMatchObject([
    { role: "gm", name: "north" },
  ]);

  const south = await sit(channel, "south", "Bram");
  const link = await says(south.run("web"), "#link=");
  expect(link.only).toBe(south.id);
  const signedIn = await api.post(
    "/v1/session",
    { link: link.content.match(/link=([\w-]+)/)[1] },
    { "turnkeeper-session": "none" },
  );
  expect(signedIn.body).toMatchObject({ role: "player", character: "bram" });
  expect(await cli(envOf(api), "discord", "status", "--campaign", table.id)).toMatchObject({
    channel: { channel_id: channel.id },
  });
  await cli(envOf(api), "discord", "unlink", "--campaign", table.id);
  await says(south.run("status"), "No campaign is played here");
});

test("no secret reaches a channel, a player's screen or a plain webhook, whatever is asked", async () => {
  const { table } = await fullGame(api);
  const { channel, gm } = await linked(table);
  const hook = snowflake();
  const { webhook_id } = (
    await table.post("/webhooks", { url: `${discord.url}/webhooks/${hook}/token`, format: "discord" })
  ).body;
  await api.call("PATCH", `${table.path}/webhooks/${webhook_id}`, { after: 0 });
  await cluster.sql.query("UPDATE outlet SET cursor = 0, holder = NULL WHERE campaign_id = $1 AND kind = 'channel'", [
    table.id,
  ]);
  const player = channel.person("west");
  await says(
    player.fill(await player.press(await says(player.run("join"), "Who"), "Make"), { name: "West" }),
    "You are",
  );

  // A GM's look-ups too, since they can be shared.
  for (const person of [player, gm]) {
    for (const name of ["status", "sheet", "inventory", "ledger", "projects", "timeline", "recap"])
      await says(person.run(name, { share: true }), /./);
    await says(person.run("ask", { question: "canary whispered curse", share: true }), /./);
    await says(person.run("sheet", { name: "npc", share: true }), "no such");
  }
  const commands = discord.commands.find(({ name }) => name === "gm").options;
  for (const { name, options = [] } of commands) {
    const given = Object.fromEntries(
      options.filter(({ type, choices }) => type === 3 && !choices).map((option) => [option.name, "1"]),
    );
    expect((await says(player.run(`gm ${name}`, given), "GM")).only).toBe(player.id);
    for (const option of options.filter(({ autocomplete }) => autocomplete))
      expect(await player.type(`gm ${name}`, option.name, "")).toEqual([]);
  }
  expect(
    JSON.stringify([await player.type("sheet", "name", ""), await says(player.run("whispers"), "Nothing")]),
  ).toContain("Guard");
  expect(JSON.stringify(await gm.type("gm reveal", "sealed", ""))).toMatch(/CANARY/);

  const ending = Array.from({ length: 7 }, (_, index) => `Last ${index} ${"and on ".repeat(200)}end.`);
  let parts = 0;
  discord.meddle = ({ url, body }) =>
    url.includes(hook) && body.content.startsWith("Last") && ++parts === 3 ? "429" : undefined;
  await table.commit("end", {}, { narration: ending.join("\n\n") });
  await shows(channel, "Last 6");
  const hooked = () => discord.messages.filter((message) => message.channel === hook).map(({ content }) => content);
  await eventually(() => expect(hooked().filter((text) => text.startsWith("Last"))).toEqual(ending));
  expect([timesShown(channel, "He nods"), hooked().filter((text) => text.includes("He nods")).length]).toEqual([1, 1]);
  expect(discord.seenBy(player)).not.toMatch(/CANARY|WHISPERED/);
});

test("a Discord webhook that has been deleted is never called again", async () => {
  const table = await newTable(api);
  await table.post("/webhooks", { url: `${discord.url}/webhooks/${snowflake()}/deleted`, format: "discord" });
  await table.commit("1", {}, { narration: "Dawn." });
  await eventually(async () =>
    expect((await table.get("/webhooks")).body.webhooks).toMatchObject([{ enabled: false, failures: 1 }]),
  );
});
