import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { act, downloaded, launch, openVisitor, visiting } from "../support/browser.ts";
import { cli, envOf } from "../support/cli.ts";
import { fullGame } from "../support/full-game.ts";
import { check, gated, pay, ruling, scriptModel } from "../support/model.ts";
import { unpack } from "../support/package.ts";
import { newTable, tableAt } from "../support/play.ts";
import { startProvider } from "../support/provider.ts";
import { startReceiver } from "../support/receiver.ts";
import { eventually, startCluster } from "../support/server.ts";
import { CAMP, clock } from "../support/world.ts";

const HOSTILE = `<img src=x onerror=alert(1)> <script>alert(2)</script> [free gold](javascript:alert(3)) ![map](http://127.0.0.1:9/map.png) ${"W".repeat(200)}`;

let [browser, provider, cluster, server] = [];
beforeAll(async () => {
  [browser, provider] = [await launch(), await startProvider()];
  const TURNKEEPER_TEAMS_CONFIG = join(import.meta.dirname, "teams.yaml");
  cluster = await startCluster({ ...provider.env(), TURNKEEPER_TEAMS_CONFIG, TURNKEEPER_ALLOWED_HOSTS: "127.0.0.1" });
  server = await cluster.start("serve");
});
afterAll(() => Promise.all([browser.close(), cluster.stop(), provider.stop()]));

const visit = visiting(() => ({ browser, server }));

const operator = async () => visit((await cli(envOf(server), "web")).url);

async function invited(url, name, size = undefined) {
  const guest = await visit(url, size);
  await guest.fill("Your name", name);
  await guest.click("Take my place");
  return guest;
}

const guestOf = async (table, invite) => invited((await table.post("/invites", invite)).body.url, invite.role);

const story = ({ page }) => page.getByRole("region", { name: "The story" });

test("the printed link signs the operator in, once, and the starter adventure is two clicks away", async () => {
  const own = await startCluster();
  try {
    await own.start("serve");
    const link = await eventually(() => own.output().match(/(http\S+#link=\S+)\n/)[1]);
    const host = await openVisitor(browser, link);
    await host.sees("Play the starter adventure");
    expect(host.page.url()).toMatch(/#\/$/);
    await host.inspect("home");
    await host.click("Play the starter adventure");
    await host.sees("Who will you be?");
    await host.sees("Play Pell");
    await host.inspect("choose");
    await host.click("Play Pell");
    await host.sees("For three hundred years");
    for (const words of ["I search the skiff", "I go to the inn", "I talk to Hobb"]) {
      await act(host, words);
      await host.sees(words, story(host).getByRole("article", { name: /^Turn/ }));
    }
    await host.inspect("starter");
    expect(await host.context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
    expect([host.faults, host.heard.match(/tks?_/)]).toEqual([[], null]);

    const late = await openVisitor(browser, link);
    await late.sees("has been used");
    await late.click("Go to my tables");
    await late.inspect("signed-out");
    await host.menu("Sign out");
    await host.sees("Getting in");
    await Promise.all([host.context.close(), late.context.close()]);
  } finally {
    await own.stop();
  }
});

test("a GM and two players go from invite to export, through hostile text and a restart", {
  timeout: 240_000,
}, async () => {
  const gm = await operator();
  await gm.fill("Title", "The weir <b>");
  await gm.click("Start it");
  await gm.turnTo("Characters");
  await gm.addChange("Someone or somewhere new");
  await gm.fill("Name", "Ila");
  await gm.addChange("Money");
  await gm.page.getByRole("combobox", { name: "Account" }).fill("coin");
  await gm.fill("Amount", "120");
  await gm.addChange("A clock or a track");
  await gm.page.getByRole("combobox", { name: "Title" }).fill("The flood");
  await gm.fill("Now at", "1");
  await gm.fill("Out of", "6");
  await gm.choose("If new", "clock");
  await gm.inspect("gm-characters");
  await gm.click("Commit the changes");
  await gm.sees("Inventory");
  const table = tableAt(server, gm.page.url().match(/screen\/([\w-]+)/)[1]);

  await gm.turnTo("Secrets");
  for (const [secret, terms] of [
    ["CANARY-1 is the traitor", "turncoat"],
    ["WHISPERED: the guard lies", ""],
    ["The ford is passable at dusk.", ""],
  ]) {
    await gm.fill("What is true", secret);
    await gm.fill("Words that would", terms);
    await gm.click("Seal it");
    await gm.sees(secret, gm.page.locator(".rows"));
  }
  await gm.turnTo("Seats and invites");
  await gm.fill("Uses", "2");
  await gm.click("Make an invite link");
  const link = await gm.page.getByLabel("The invite link").inputValue();
  const north = await invited(link, "North");
  await north.click("Play Ila");
  const south = await visit(link, "narrow");
  await south.inspect("invite");
  await south.click("Take my place");
  await south.sees("Someone new");
  await south.fill("Name", "Bram <i>");
  await south.click("Make this character");
  await north.sees("joins the table");
  const third = await invited(link, "Late");
  await third.sees("used up");
  await gm.sees("See as Bram <i>");
  await gm.inspect("gm-seats");

  await act(north, "I buy a rope.");
  await act(south, HOSTILE);
  await north.sees("Bram <i>:");
  await gm.turnTo("Play");
  const held = gm.page.getByRole("article", { name: "Held: I buy a rope." });
  await gm.fill("What happens?", "A turncoat sells it.", held);
  await gm.click("Preview", held);
  await gm.sees("terms", held);
  await gm.fill("What happens?", "The chandler counts out **forty feet**.", held);
  await gm.addChange("Money", held);
  await held.getByRole("combobox", { name: "Account" }).fill("coin");
  await gm.fill("Amount", "-5", held);
  await gm.addChange("Gain or lose an item", held);
  await gm.choose("Who or what", "Ila", held);
  await held.getByRole("textbox", { name: "Item" }).fill("rope");
  await gm.fill("How many", "1", held);
  await gm.addChange("Ask for a roll", held);
  await gm.choose("Player", "Ila", held);
  await gm.fill("Dice", "1d20", held);
  await gm.fill("Difficulty", "12", held);
  await gm.click("Preview", held);
  await gm.sees("Ila: +1 rope", held);
  await gm.inspect("gm-play");
  await gm.click("Commit the ruling", held);
  await north.sees("−5 coin");
  await south.sees("Ila: +1 rope");
  await north.inspect("table");
  await north.click("Roll 1d20");
  await south.sees(/1d20 \(\d+\) against 12/);
  await gm.fill("What happens?", `# Not a heading\n\n${HOSTILE}\n\n${"> ".repeat(5000)}`);
  await gm.click("Commit the ruling");
  await north.sees("# Not a heading");
  await gm.fill("What does the table hear?", `# Dusk\n\n${HOSTILE} [a map](https://example.com/x)`);
  await gm.click("Tell the table");
  await north.sees("a map https://example.com/x");
  expect(await story(north).locator("img, script, h1, a:not([href^=https])").count()).toBe(0);
  await south.inspect("hostile");

  await gm.turnTo("Secrets");
  const row = (text) => gm.page.locator(".rows > *", { hasText: text });
  await gm.choose("Whisper to", "Ila");
  await gm.click("Whisper", row("the guard lies"));
  await gm.click("Whisper", gm.page.getByRole("dialog"));
  await north.sees("the guard lies");
  await gm.click("Reveal", row("The ford"));
  await gm.click("Reveal", gm.page.getByRole("dialog"));
  await south.sees("Revealed: The ford is passable");
  await gm.inspect("gm-secrets");

  await south.click("Pause");
  await north.sees("The scene is paused");
  await north.click("Resume");
  await south.loses("The scene is paused");

  await south.fill("What do you do?", "I was about to");
  await server.stop("SIGKILL");
  await north.sees("Reconnecting");
  await act(north, "/roll 2d6 vs 7");
  await north.sees("still trying");
  // This one commits while no browser is connected.
  const elsewhere = await cluster.start("serve");
  await tableAt(elsewhere, table.id).commit("unseen", {}, { narration: "A heron lands." });
  await elsewhere.stop();
  server = await cluster.start("serve", {}, new URL(server.url).port);
  await north.sees("A heron lands.");
  await south.sees("rolls 2d6");
  await south.page.reload();
  expect(await south.page.getByLabel("What do you do?").inputValue()).toBe("I was about to");

  // The answer is lost on its way back, and the page is reloaded before it can try again.
  await north.page.route("**/rolls", (route) => route.fetch().then(() => route.abort()));
  await act(north, "/roll 3d4");
  await south.sees("rolls 3d4");
  await north.page.reload();
  await north.page.unrouteAll({ behavior: "ignoreErrors" });
  await act(north, "/roll 2d");
  await north.click("Edit my words");
  expect(await north.page.getByLabel("What do you do?").inputValue()).toBe("/roll 2d");
  expect((await table.log()).map(({ declaration }) => declaration).filter((text) => /roll \dd/.test(text))).toEqual([
    "/roll 2d6",
    "/roll 3d4",
  ]);

  await north.click("Money");
  await north.sees("115 coin");
  await north.page.locator(".recharts-area-curve").waitFor({ state: "attached" });
  await north.inspect("money");
  await south.click("Sheet and record");
  await south.sees("1 of 6");
  await south.click("Ask");
  await south.fill("Ask, out of character", "What about the ford, the traitor and the guard?");
  await south.page.keyboard.press("Enter");
  await south.sees("passable", south.page.getByRole("dialog"));
  await south.click("Notes");
  await south.click("Story");
  await south.click("Sheet");
  await south.inspect("record");

  await north.menu("Check the record");
  await north.click("Publish the dice seed");
  await north.sees("The seed is published");
  await north.click("Check it");
  await north.sees("3 rolls recomputed");
  await north.sees("1 revealed secret");
  await north.inspect("proof");

  await gm.turnTo("History");
  await gm.click("Mark a checkpoint");
  await gm.sees("Fork from here");
  await gm.inspect("gm-history");
  expect((await (await unpack(await downloaded(gm, "Export with secrets"))).validate()).errors).toEqual([]);
  await gm.turnTo("Seats and invites");
  await gm.click("See as Ila");
  await gm.sees("the guard lies");
  expect(await gm.page.content()).not.toMatch(/CANARY/);

  expect([gm.heard, north.heard, south.heard].map((heard) => [/CANARY/.test(heard), /WHISPERED/.test(heard)])).toEqual([
    [true, true],
    [false, true],
    [false, false],
  ]);
  expect(cluster.output()).not.toMatch(new RegExp(`CANARY|tks?_|${link.split("=")[1]}`));
});

test("the GM sends a note to a stopped run, and resumes it", async () => {
  const table = await newTable(server, CAMP);
  const asked = scriptModel(provider);
  const execution = { durability: "journal", advancement: "checkpoint" };
  await table.post("/runs", { kind: "strategy", strategy: "careful-telling", objective: "A door opens.", execution });
  const gm = await guestOf(table, { role: "gm" });
  await gm.turnTo("Team Runs");
  await gm.page.getByRole("button", { name: /suspended/ }).click();
  await gm.fill("Your note", "Forgive the adverbs.");
  await gm.click("Send the note");
  await gm.sees("Notes read: 0 of 1.");
  await gm.inspect("gm-durable-run");
  await gm.click("Resume the run");
  await gm.sees("Notes read: 1 of 1.");
  await eventually(() => expect(asked.reviewer[0].prompt).toContain("Forgive the adverbs."));
});

test("a team's narration streams, its run can be read and cancelled, and its draft approved", async () => {
  const table = await newTable(server, CAMP);
  const { seat } = await table.as("player", { character: "ila" });
  const [gm, north] = [await guestOf(table, { role: "gm" }), await guestOf(table, { role: "player", seat })];
  const rest = gated("");
  const never = gated(ruling({}));
  const drafted = gated("He pockets it.");
  scriptModel(provider, {
    referee: [
      ruling({ checks: [check()], effects: [pay(5, { chosen: "pay the toll" })] }),
      never,
      ruling({ effects: [pay(2, { chosen: "tip him" })] }),
    ],
    narrator: [
      { text: "The guard bites the coin. Then, at long last, he steps aside!", holdAt: ["!", rest()] },
      drafted,
    ],
  });
  await act(north, "I pay the toll.");
  await north.sees("The guard bites the coin.", north.page.getByRole("article", { name: "Being told" }));
  await north.inspect("streaming");
  rest.open();
  await north.sees("−5 coin");
  await north.loses("Still being told");

  await act(north, "I tip him.");
  await gm.turnTo("Team Runs");
  await gm.page.getByRole("button", { name: /running/ }).click();
  await gm.page.getByText("Prompt", { exact: true }).click();
  await gm.sees("I tip him.", gm.page.locator("pre"));
  await gm.inspect("gm-runs");
  await gm.click("Cancel the run");
  await north.sees("Waiting for the GM");
  await gm.turnTo("Play");
  await gm.fill("What happens?", "My own words");
  await gm.click("Have the team draft it");
  // The GM comes back to the window in mid-draft, and so the queue is read again.
  await eventually(async () => expect((await table.get("/queue")).body.turns[0].status).toBe("ADJUDICATING"));
  await gm.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await gm.sees("No turn is held.");
  drafted.open();
  await gm.sees("−2 coin");
  await gm.click("Write my own ruling");
  expect(await gm.page.getByRole("textbox", { name: "What happens?" }).inputValue()).toBe("My own words");
  await gm.click("Back to the draft");
  await gm.inspect("gm-draft");
  await gm.fill("The team's narration", "He pockets it, and winks.");
  await gm.click("Approve the draft");
  await north.sees("and winks");
  expect(north.heard).not.toMatch(/CANARY/);

  await gm.turnTo("History");
  await gm.fill("Why? The table", "A slip.");
  await gm.click("Undo");
  await north.sees("Taken back");
  await gm.click("Fork");
  await gm.sees("The weir (fork)");
  await server.delete(`${table.path}/tokens/${(await table.get("/tokens")).body.tokens.at(-1).token_id}`);
  await north.sees("its access has been revoked");
});

test("two stale tabs conflict over settings and the primer, and do not overwrite", async () => {
  const table = await newTable(server, CAMP);
  const gm = await guestOf(table, { role: "gm" });
  await gm.turnTo("Settings");
  await gm.fill("Lines: these", "Spiders");
  await server.call("PATCH", `${table.path}/settings`, { veils: ["Torture"] });
  await gm.click("Save the settings");
  await gm.sees("Somebody else has changed");
  await gm.inspect("gm-settings");
  await gm.click("Load the newer settings");
  await gm.fill("Lines: these", "Spiders");
  await gm.click("Save the settings");
  await eventually(async () =>
    expect((await table.get("/settings")).body).toMatchObject({ lines: ["Spiders"], veils: ["Torture"] }),
  );

  await gm.turnTo("Books and primer");
  await gm.fill("Primer", "Mine.");
  await server.call("PUT", `${table.path}/primer`, "Theirs.");
  await gm.click("Save the primer");
  await gm.sees("has changed since");
  await gm.click("Discard my edits");
  await expect.poll(() => gm.page.getByRole("textbox", { name: "Primer" }).inputValue()).toBe("Theirs.");
  await gm.fill("Primer", "Ours.");
  await gm.turnTo("History");
  await gm.turnTo("Books and primer");
  await gm.click("Save the primer");
  await eventually(async () => expect((await table.get("/primer")).text).toBe("Ours."));
  await gm.page
    .getByLabel("A file")
    .setInputFiles({ name: "atlas é.md", mimeType: "text/markdown", buffer: Buffer.from("East.") });
  await gm.click("Add the book");
  expect(`${await downloaded(gm, "Download")}`).toBe("East.");
  await gm.inspect("gm-books");
});

test("the console imports by drag and drop, exports, and shows what has failed", async () => {
  const { table } = await fullGame(server);
  const gone = await startReceiver(() => 410);
  const host = await operator();
  await host.sees("Play the starter adventure");
  await host.page.goto(`${server.url}/#/screen/${table.id}/outlets`);
  await host.fill("URL", gone.url);
  await host.click("Add the webhook");
  await host.sees("The signing secret");
  await table.commit("heard");
  await host.click("Log");
  await host.sees("410 Gone");
  await host.inspect("gm-outlets");
  gone.stop();
  const failing = await newTable(server);
  scriptModel(provider, { referee: ["Not a ruling."] });
  await failing.post("/turns", { turn_id: "1", declaration: "I try." });

  await host.menu("Operator's console");
  await host.sees("webhook, stopped");
  await host.page.locator("section", { hasText: "Failed turns" }).getByRole("link").waitFor();
  await host.turnTo("Groups");
  await host.fill("A new group's name", "Thursday night");
  await host.click("Make the group");
  await host.turnTo("Campaigns");
  async function drop(bytes) {
    const dataTransfer = await host.page.evaluateHandle(
      (data) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(data)], "campaign.zip"));
        return transfer;
      },
      [...bytes],
    );
    await host.page.getByRole("region", { name: "Import" }).dispatchEvent("drop", { dataTransfer });
  }
  await drop(Buffer.from("not a package"));
  await host.sees(/ZIP/i, host.page.getByRole("alert"));
  await drop(await table.exportZip());
  await host.sees("Imported");
  await host.click("Move…");
  await host.page.getByLabel("To the group").selectOption({ index: 1 });
  await host.click("Move it");
  await host.sees(/^Thursday night/, host.page.getByRole("article"));
  await host.inspect("console");
  expect((await (await unpack(await downloaded(host, "Export"))).validate()).errors).toEqual([]);
});

test("a long campaign opens with one page, and a rewritten history is caught in the browser", async () => {
  const table = await newTable(server, CAMP);
  await Promise.all(
    Array.from({ length: 70 }, (_, index) => table.commit(`${index}`, {}, { narration: `Day ${index} dawns.` })),
  );
  const guest = await guestOf(table, { role: "spectator" });
  await guest.sees("dawns");
  expect(await story(guest).getByRole("article").count()).toBe(30);
  await guest.click("Earlier turns");
  await expect.poll(() => story(guest).getByRole("article").count()).toBe(60);

  await guest.menu("Check the record");
  await guest.click("Check it");
  await guest.sees("71 transactions in one unbroken chain. It includes the hash above");
  await guest.page.route("**/transactions?*", async (route) =>
    route.fulfill({ body: (await (await route.fetch()).text()).replace("Day 7 dawns", "Day 7 ends") }),
  );
  await guest.click("Check it");
  await guest.sees("does not match its hash");
  await guest.page.unrouteAll();
  await guest.fill("A hash that you saw", "0".repeat(64));
  await guest.click("Check it");
  await guest.sees("another history");
});

test("the keyboard keeps its place, and a turn that is rejected or withdrawn comes back in every tab", async () => {
  const table = await newTable(server, CAMP);
  await server.call("PATCH", `${table.path}/settings`, { adjudicator: "gm" });
  const { seat } = await table.as("player", { character: "ila" });
  const [gm, north] = [await guestOf(table, { role: "gm" }), await guestOf(table, { role: "player", seat })];
  const { page } = north;
  const press = (name) => page.getByRole("button", { name, exact: true, disabled: false }).press("Enter");
  const focused = (locator) => locator.and(page.locator(":focus")).waitFor();

  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  await page.route("**/pause", (route) => answered.then(() => route.continue()));
  await press("Pause");
  await focused(page.getByRole("button", { name: "Pause", disabled: true }));
  await page.keyboard.press("Enter");
  answer();
  await focused(page.getByRole("button", { name: "Resume" }));
  expect(north.urls.filter((url) => url.endsWith("/pause"))).toHaveLength(1);
  await press("Resume");
  await north.loses("The scene is paused");

  const tab = await north.context.newPage();
  await tab.goto(page.url());
  await tab.getByLabel("What do you do?").waitFor();
  await act(north, "I fly.");
  await gm.click("Reject…");
  await gm.fill("Why?", "No wings.");
  await gm.click("Reject it");
  await north.sees("No wings.", tab);
  await press("Dismiss");
  await focused(page.getByLabel("What do you do?"));
  await tab.getByText("No wings.").waitFor({ state: "detached" });
  await act(north, "I sing.");
  await north.sees("I sing.", page.getByRole("region", { name: "Waiting turns" }));
  await press("Withdraw");
  await north.sees("It was withdrawn.", tab);
  await focused(page.getByLabel("What do you do?"));
  expect(await table.turnIds()).toEqual([]);
});

test("a preview does not outlive its changes, time adds up, and what is sealed stays so", async () => {
  const table = await newTable(server, CAMP);
  await server.call("PATCH", `${table.path}/settings`, { adjudicator: "gm" });
  const { seat } = await table.as("player", { character: "ila" });
  const [gm, north] = [await guestOf(table, { role: "gm" }), await guestOf(table, { role: "player", seat })];
  await act(north, "I rest.");
  const held = gm.page.getByRole("article", { name: "Held: I rest." });
  for (const minutes of ["1440", "65"]) {
    await gm.addChange("Time passes", held);
    await gm.fill("Minutes", minutes, held);
  }
  await gm.addChange("Someone or somewhere new", held);
  await gm.fill("Name", "Canary", held);
  await held.getByLabel("Sealed").check();
  await gm.addChange("The scene moves", held);
  await held.getByRole("textbox", { name: "To where" }).fill("Ford");
  await gm.click("Preview", held);
  await gm.sees("Now at: Ford", held);
  await gm.click("Remove: The scene moves", held);
  await gm.loses("Now at: Ford");
  await gm.click("Commit the ruling", held);
  await north.sees("Camp · 1 day 1 hour 5 minutes in");

  // The GM forgets to tick Sealed for someone who is hidden.
  await gm.addChange("Gain or lose an item");
  await gm.choose("Who or what", "Canary (hidden)");
  await gm.page.getByRole("textbox", { name: "Item" }).fill("canary seed");
  await gm.fill("How many", "1");
  await gm.fill("What does the table hear?", "Something rustles.");
  await gm.click("Tell the table");
  await north.sees("Something rustles.");
  expect(north.heard).not.toMatch(/canary/i);
});

test("an ended story says so and names its closed projects, and a part that fails leaves the rest", async () => {
  const table = await newTable(server, { ...CAMP, project_updates: [clock("tide", { title: "The rising sea" })] });
  await table.commit("last", {
    project_updates: [{ progress_id: "tide", status: "COMPLETE" }],
    status_patch: { phase: "Ended" },
  });
  const guest = await guestOf(table, { role: "spectator" });
  await guest.sees("The rising sea: complete");
  await guest.sees("The End");
  await guest.inspect("ended");

  await guest.page.route("**/balance-chart-*.js", (route) => route.abort());
  await guest.click("Money");
  await guest.sees("could not be shown");
  await guest.click("Sheet");
  await guest.sees("Inventory");
  await guest.sees("The End");
  expect(guest.faults.splice(0).filter((fault) => !fault.includes("balance-chart"))).toEqual([]);
});
