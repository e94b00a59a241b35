import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { act, downloaded, launch, visiting } from "../support/browser.ts";
import { ruling, scriptModel } from "../support/model.ts";
import { newGroup, newTable, tableAt } from "../support/play.ts";
import { startProvider } from "../support/provider.ts";
import { eventually, startServer } from "../support/server.ts";
import { CAMP } from "../support/world.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";

let [browser, provider, server] = [];
beforeAll(async () => {
  [browser, provider] = await Promise.all([launch(), startProvider()]);
  server = await startServer({ ...provider.env(), TURNKEEPER_ALLOWED_HOSTS: "127.0.0.1" });
});
afterAll(() => Promise.all([browser.close(), server.stop(), provider.stop()]));

const visit = visiting(() => ({ browser, server }));
const linkFor = async (api) => (await api.post("/v1/session/links")).body.url;
const article = ({ page }, name) => page.getByRole("article", { name, exact: true });
const dialog = ({ page }) => page.getByRole("dialog");
const open = ({ page }, path) => page.goto(`${server.url}/#${path}`);

async function paste(visitor, token) {
  await visitor.fill("Or paste a token", token);
  await visitor.click("Sign in");
}

async function addRole({ page }, api) {
  await page.goto(await linkFor(api));
  await page.waitForURL(/#\/(table|screen)\//);
}

test("the operator makes a group, and its owner runs a campaign from start to deletion", async () => {
  const host = await visit(await linkFor(server));
  await host.click("Console");
  await host.turnTo("Groups");
  await host.fill("A new group's name", `Club ${HOSTILE}`);
  await host.click("Make the group");
  const token = await host.page.getByLabel("The owner's token").inputValue();
  await host.fill("Find a group", "nobody");
  await host.sees("None fits.");
  await host.fill("Find a group", "CLUB <");
  await host.inspect("console-groups");
  await host.click(`Club ${HOSTILE}`);
  await host.turnTo("Settings");
  await host.fill("Campaigns in play", "1");
  await host.fill("Storage", "2.5");
  await host.click("Save the quotas");
  await host.sees("Storage: Give a size with its unit");
  await host.fill("Storage", "2.5 MB");
  await host.fill("Access tokens", "");
  await host.click("Save the quotas");
  await host.sees("Saved.");
  await host.inspect("group-settings");

  const owner = await visit(server.url);
  await paste(owner, ` TURNKEEPER_TOKEN=${token}`);
  await owner.fill("Title", "The weir");
  await owner.click("Start it");
  await owner.sees("Waiting for you");
  await owner.menu("All my tables");
  await owner.click("Play the starter adventure");
  await owner.sees("reached its quota of 1");
  await owner.click("Dismiss");
  await owner.inspect("owner-home");
  await owner.page.getByRole("link", { name: /Your group/ }).click();
  await owner.sees("of 2.5 MB");
  await owner.sees("full");
  await owner.sees("(no limit)");
  const weir = article(owner, "The weir");
  await owner.click("Invite a GM", weir);
  expect(await weir.getByLabel("invite link").inputValue()).toContain("#invite=");
  await owner.inspect("group");

  await owner.click("Archive", weir);
  await owner.sees("archived", weir);
  await owner.click("GM's screen", weir);
  await owner.sees("This campaign is archived");
  expect(await owner.page.getByRole("button", { name: /Tell the table|Pause/ }).count()).toBe(0);
  await owner.turnTo("Audit log");
  await owner.sees("An owner archived the campaign.");
  await owner.inspect("gm-audit");
  await owner.click("Bring it back");
  await owner.loses("This campaign is archived");

  await owner.menu("Group: Club");
  await owner.click("Delete…", weir);
  const buffer = await downloaded(owner, "Export it first");
  await owner.fill("Type its title", "The weird");
  await owner.click("Delete it for good");
  await owner.sees("nothing was deleted");
  await owner.inspect("group-delete");
  await owner.fill("Type its title", "The weir");
  await owner.page.keyboard.press("Enter");
  await weir.waitFor({ state: "detached" });
  await owner.page.locator("input[type=file]").setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer });
  await weir.waitFor();

  await owner.turnTo("Audit log");
  await owner.sees("The operator set the group's quotas (campaigns in play: 1; storage: 2.5 MB;");
  await owner.inspect("group-audit");
  await owner.choose("Show", "Campaign deleted");
  await owner.loses("made the group");
  await owner.sees("An owner deleted the campaign for good.");
  await owner.sees("a campaign that is no longer here");
  await owner.turnTo("Settings");
  await owner.sees("Rename it");
  expect(await owner.page.getByRole("button", { name: /quotas|Delete the group/ }).count()).toBe(0);
});

test("an owner brings a key and other owners, and the operator deletes the group", async () => {
  const group = await newGroup(server);
  for (let count = 0; count < 20; count++) await linkFor(group.owner);
  const owner = await visit(await linkFor(group.owner));
  await owner.sees("Play the starter adventure");
  await owner.menu("Group: Thursday club");
  await owner.turnTo("Provider");
  provider.respond(() => "OK");
  await owner.choose("Provider", "A server that speaks as OpenAI does");
  await owner.fill("Model", "stand-in");
  const key = owner.page.getByLabel("Key", { exact: true });
  await key.fill(provider.key);
  await owner.fill("Address", provider.url);
  await owner.click("Save the provider");
  await owner.click("Check it");
  await owner.sees("The model answers.");
  await owner.inspect("group-provider");
  provider.respond(() => ({ status: 401, error: "Expired" }));
  await owner.click("Check it");
  await owner.sees("Correct the provider's key");
  expect([await key.inputValue(), owner.heard.includes(provider.key)]).toEqual(["", false]);
  await owner.click("Remove");
  await owner.click("Remove", dialog(owner));
  await owner.sees("It has none");

  await owner.turnTo("Owners");
  await owner.fill("Another owner's name", "Mira");
  await owner.click("Issue a token");
  const mira = server.as(await owner.page.getByLabel("The new owner's token").inputValue());
  await linkFor(mira);
  await owner.inspect("group-owners");
  await owner.click("Revoke", article(owner, "Mira"));
  await owner.click("Revoke", dialog(owner));
  await eventually(async () => expect((await mira.get("/v1/me")).status).toBe(401));
  await owner.turnTo("Audit log");
  await owner.sees("Mira, an owner, made a sign-in link.");
  await owner.click("Older");
  await owner.sees("The operator made the group.");

  const host = await visit(await linkFor(server));
  await host.sees("Console");
  await open(host, `/group/${group.id}/settings`);
  await host.click("Delete the group");
  await host.click("Delete the group", dialog(host));
  await host.sees("A new group");
  await host.turnTo("Audit log");
  await host.sees("The operator deleted the group.");
});

test("a browser with roles in several groups uses the right one at each table", async () => {
  const groups = await Promise.all([newGroup(server), newGroup(server), newGroup(server)]);
  const [first, second, foreign] = await Promise.all(groups.map(({ owner }) => newTable(owner, CAMP)));
  const visitor = await visit(await linkFor(groups[0].owner));
  await visitor.sees("Another table or group");
  await paste(visitor, groups[1].owner.token);
  await visitor.sees("Start a campaign in");
  for (const table of [first, second]) {
    await open(visitor, `/screen/${table.id}`);
    await visitor.page.locator(`nav a[href*="${table.id}"]`).first().waitFor();
    await visitor.fill("What does the table hear?", `Heard at ${table.id}.`);
    await visitor.click("Tell the table");
    await eventually(async () => expect(await table.turnIds()).toHaveLength(1));
  }

  await addRole(visitor, (await foreign.as("player", { character: "ila" })).api);
  await visitor.page.getByLabel("What do you do?").waitFor();
  await open(visitor, `/screen/${foreign.id}`);
  await visitor.sees("not signed in for that page");
  await open(visitor, `/table/${foreign.id}`);
  await visitor.fill("What do you do?", "I linger.");
  await foreign.api.call("PUT", `${foreign.path}/archive`);
  await visitor.page.keyboard.press("Enter");
  await visitor.sees("Its owner can bring it back.");
  expect(await visitor.page.getByLabel("What do you do?").count()).toBe(0);
  await visitor.inspect("table-archived");
  await foreign.api.delete(`${foreign.path}/archive`);
  await visitor.page.reload();
  expect(await visitor.page.getByLabel("What do you do?").inputValue()).toBe("I linger.");
});

test("turns without a ruling are retried or cancelled, from the console and from the GM's screen", async () => {
  const start = async (title) => tableAt(server, (await server.post("/v1/campaigns", { title })).body.id);
  const [failed, alsoFailed, held] = await Promise.all(["Fen", "Moor", "Heath"].map(start));
  await held.as("gm");
  scriptModel(provider, { referee: ["Not a ruling."] });
  const turns = [
    [failed, "1"],
    [alsoFailed, "1"],
    [held, "1"],
    [held, "2"],
  ];
  for (const [table, turn_id] of turns) await table.post("/turns", { turn_id, declaration: `I try ${turn_id}.` });
  const becomes = (table, turnId, status) =>
    eventually(async () => expect((await table.turn(turnId)).status).toBe(status));
  await becomes(held, "2", "HELD");
  scriptModel(provider, { referee: [ruling({})] });

  const host = await visit(await linkFor(server));
  await host.click("Console");
  await host.sees("failed", article(host, "A turn of Fen"));
  await host.inspect("console-stuck");
  await host.click("Retry", article(host, "A turn of Fen"));
  await becomes(failed, "1", "COMMITTED");
  await host.click("Cancel the turn", article(host, "A turn of Heath").first());
  await host.click("Cancel the turn", dialog(host));
  await becomes(held, "1", "CANCELLED");

  await host.click("Moor", article(host, "A turn of Moor"));
  await host.page
    .getByRole("button", { name: /ruling/ })
    .first()
    .click();
  await host.sees("Its turn failed");
  await host.click("Retry");
  await becomes(alsoFailed, "1", "COMMITTED");
  await open(host, `/screen/${held.id}`);
  await host.click("Retry", article(host, "Held: I try 2."));
  await becomes(held, "2", "COMMITTED");
});

test("brisk play keeps a table and a screen far inside the rate limit, and a page that meets it says so", async () => {
  const table = await newTable(server, CAMP);
  const seats = [await table.as("player", { character: "ila" }), await table.as("gm")];
  const [player, gm] = await Promise.all(seats.map(async ({ api }) => visit(await linkFor(api))));
  await Promise.all([player.sees("Inventory"), gm.sees("Waiting for you")]);
  const [began, before] = [Date.now(), [player.urls.length, gm.urls.length]];
  for (let turn = 1; turn <= 12; turn++)
    await Promise.all([table.commit(`${turn}`, {}, { narration: `Day ${turn} dawns.` }), sleep(333)]);
  const made = [player, gm].map(({ urls }, index) => urls.length - before[index]);
  // A first burst, and then 8 a second, where the limit is 20.
  expect(Math.max(...made)).toBeLessThan(50 + (8 * (Date.now() - began)) / 1000);

  const detail = "A token may make 600 requests in 30 s. Try again in 1 s.";
  const json = { type: "about:blank", title: "Too many", status: 429, code: "rate_limited", detail };
  const refuse = (route) => route.fulfill({ status: 429, headers: { "retry-after": "1" }, json });
  await player.page.route("**/rolls", refuse, { times: 1 });
  await act(player, "/roll 1d20");
  await player.sees(detail);
  await eventually(async () => expect((await table.log()).at(-1).declaration).toContain("/roll"));
});

test("looking through a campaign's groups with the keyboard moves it to none of them", async () => {
  await newGroup(server);
  const { id } = (await server.post("/v1/campaigns", { title: "The stray" })).body;
  const host = await visit(await linkFor(server));
  await host.click("Console");
  await host.turnTo("Campaigns");
  await host.click("Move…", article(host, "The stray"));
  await host.sees("secrets included", dialog(host));
  await host.page.getByLabel("To the group").press("ArrowDown");
  await host.inspect("console-move");
  await host.page.keyboard.press("Escape");
  await dialog(host).waitFor({ state: "detached" });
  expect((await tableAt(server, id).get("")).body.group).toBeNull();
});

test("a form that is changed after its answer was lost says that the change was not taken, and keeps it", async () => {
  const table = await newTable(server, CAMP);
  const gm = await visit(await linkFor((await table.as("gm")).api));
  async function loseAnswer(label, text, button) {
    await gm.page.route("**/turns", (route) => route.fetch().then(() => route.abort()));
    await gm.fill(label, text);
    await gm.click(button);
    await gm.sees("cannot be reached");
    await gm.page.unrouteAll({ behavior: "wait" });
  }
  await loseAnswer("What does the table hear?", "The same twice.", "Tell the table");
  await gm.click("Tell the table");
  await gm.sees("Committed.");
  expect(await table.turnIds()).toHaveLength(1);

  for (const [tab, label, button] of [
    ["Play", "What does the table hear?", "Tell the table"],
    ["Secrets", "What is true", "Seal it"],
  ]) {
    await gm.turnTo(tab);
    const before = (await table.turnIds()).length;
    await loseAnswer(label, `${tab} at dawn.`, button);
    await gm.fill(label, `${tab} at dusk.`);
    await gm.click(button);
    await gm.sees("An earlier try went through");
    expect(await table.turnIds()).toHaveLength(before + 1);
    await gm.click(button);
    await eventually(async () => expect(await table.turnIds()).toHaveLength(before + 2));
  }
  expect(JSON.stringify(await table.log())).toContain("Play at dusk.");
  expect((await table.get("/secrets")).text).toContain("Secrets at dusk.");
});
