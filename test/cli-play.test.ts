import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { CLI, eventually, OPERATOR, startCluster, startServer } from "./support/server.ts";

const home = mkdtempSync(join(tmpdir(), "turnkeeper-cli-play-"));
let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  server = await startServer();
});

afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
});

const TERMINAL = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=true" };

/** The command line for one campaign. `words` are split at spaces, and `rest` are passed whole. */
function cli(campaign: string, env: Record<string, string> = {}) {
  const launch = (words: string, rest: string[] = [], extra = {}) =>
    spawn(process.execPath, [CLI, ...words.split(" "), ...rest, "--campaign", campaign], {
      cwd: home,
      env: { ...process.env, TURNKEEPER_URL: server.url, TURNKEEPER_TOKEN: OPERATOR, ...env, ...extra },
    });
  async function run(expected: number, words: string, rest: string[], extra = {}) {
    const child = launch(words, rest, extra);
    const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    expect(exit, stdout + stderr).toBe(expected);
    return stdout;
  }
  return {
    launch,
    json: async (words: string, ...rest: string[]) => JSON.parse(await run(0, words, rest)),
    shown: (words: string, ...rest: string[]) => run(0, words, rest, TERMINAL),
    fails: async (exit: number, words: string, ...rest: string[]) => JSON.parse(await run(exit, words, rest)),
    as: (token: string) => cli(campaign, { ...env, TURNKEEPER_TOKEN: token }),
  };
}

const GENESIS = {
  world: [
    { op: "create", id: "mira", type: "character", name: "Mira", attributes: { hp: 9 }, inventory: { rope: 2 } },
    { op: "create", id: "tam", type: "character", name: "Tam" },
    { op: "set", record: "tam", attribute: "age", bounds: { min: 20, max: 30 }, provenance: "BOUNDED" },
  ],
  ledger_append: [40, -15].map((amount) => ({ account: "purse", amount, unit: "gp", memo: "Trade" })),
};

async function newCampaign(genesis: object = GENESIS) {
  const { status, body } = await server.post("/v1/campaigns", { title: "A test", genesis });
  expect(status, body.detail).toBe(201);
  return cli(body.id);
}

const turn = (id: string, delta: object): [string, string] => [
  `turn --turn-id ${id} --declaration Onward. --delta-json`,
  JSON.stringify(delta),
];

describe.concurrent("playing from the command line", () => {
  it("rolls, and proves the rolls once their seed is published", async () => {
    const gm = await newCampaign();
    const rolled = await gm.json("roll 2d6 --turn-id r --difficulty 2");
    expect(rolled).toMatchObject({ turn_id: "r", rolls: [{ dice: "2d6", success: true }] });
    expect(await gm.shown("roll 2d6 --faces 3,5 --difficulty 9")).toMatch(/real dice.*total 8 against 9: failure/);
    expect((await gm.json("roll 1d20 --total 17")).rolls).toMatchObject([{ total: 17, physical: true }]);
    expect((await gm.fails(2, "roll 2d6 --faces 3,x")).error).toContain("whole number");
    expect(await gm.shown("verify")).toMatch(/transaction 0.*Not proved:.*1 roll still under.*wholly rewritten/s);
    await gm.json("rotate-seed");
    const checked = await gm.shown("validate --expect-hash", rolled.transaction_hash.toUpperCase());
    expect(checked).toMatch(/warning: The expected hash.*1 roll recomputed.*holds the expected hash/s);
    expect(checked).not.toContain("Not proved");
  });

  it("holds a campaign and a player's export to an expected hash", async () => {
    const gm = await newCampaign({ seal: [{ sealed_id: "s", scope: "plot", payload: "The miller did it." }] });
    const first = await gm.json(...turn("a", {}));
    await gm.json(...turn("b", {}));
    expect((await gm.json("export --audience player --output player.zip")).audience).toBe("player");
    const zip = cli("player.zip");
    for (const copy of [gm, zip]) {
      const [held, other] = await Promise.all([
        copy.json("validate --expect-hash", first.transaction_hash),
        copy.fails(1, "validate --expect-hash", "0".repeat(64)),
      ]);
      expect(held.warnings).toContainEqual(expect.stringContaining("expected hash is 1 before"));
      expect(held.proof.sealed_state_checked).toBe(copy === gm);
      expect(other.errors).toEqual([expect.stringContaining("no transaction has the expected hash")]);
    }
    expect(await zip.shown("validate")).toContain("The sealed state was not checked.");
    expect((await gm.fails(2, "verify --expect-hash abc")).error).toContain("64 hex digits");
  });

  it("shows sheets, balances and progress", async () => {
    const bridge = {
      progress_id: "bridge",
      model_type: "RESOURCE_ACCUMULATION",
      title: "Bridge",
      owner_id: "party",
      status: "ACTIVE",
    };
    const gm = await newCampaign({
      ...GENESIS,
      project_updates: [{ ...bridge, state: { have: 3, needed: 10 } }],
    });
    await gm.json("export --output sheets.zip");
    const sheet = await gm.json("command --name /sheet --record mira");
    expect(sheet.content.records).toMatchObject([{ id: "mira", attributes: [{ name: "hp", value: 9 }] }]);
    expect(await cli("sheets.zip").json("command --name /sheet --record mira")).toEqual(sheet);
    expect(await gm.shown("command --name /inventory")).toMatch(/Mira\n.*rope +2.*Tam/s);
    expect(await gm.shown("command --name /sheet --record tam")).toMatch(/age +20 to 30/);
    expect(await gm.shown("command --name /ledger")).toMatch(/purse +25 +gp/);
    expect(await gm.shown("command --name /projects")).toMatch(/bridge +3 +10/);
    expect((await gm.fails(2, "command --name /recap --record mira")).error).toContain("--record goes with");
  });

  it("says which turn set a row, and undoes turns", async () => {
    const gm = await newCampaign();
    const { seat } = await gm.json("token create --role player --character mira");
    await gm.json(...turn("a", { status_patch: { location: "Ford" } }), "--ruled-by", "a-script", "--seat", seat);
    const usurping = await gm.fails(2, ...turn("x", {}), "--seat", seat, "--character", "tam");
    expect(usurping.code).toBe("player_sovereignty");
    const { transaction } = await gm.json("why status --kind status");
    expect(transaction.validation_receipt).toMatchObject({ ruled_by: "a-script", character: "mira" });
    expect(await gm.shown("why status")).toMatch(/Ford.*Last set by turn "a".*Onward/s);
    expect((await gm.fails(2, "why status --kind fact")).code).toBe("not_found");
    await gm.json(...turn("b", { recap_append: "Rain." }));
    await gm.json(...turn("c", { recap_append: "Snow." }));
    expect(await gm.json("undo --reason Slip --turn-id u")).toMatchObject({ turn_id: "u", undone: ["c"] });
    expect(await gm.shown("undo --reason Slip --from a")).toContain("Undid turn b.\nUndid turn a.");
  });

  it("binds seats, and shows each token its own secrets", async () => {
    const gm = await newCampaign();
    const { seat, token } = await gm.json("token create --role player --name Ann --character mira");
    expect(await gm.shown("seat list")).toMatch(/Ann +mira/);
    expect((await gm.json("seat bind", seat, "--character", "tam")).character).toBe("tam");
    expect((await gm.json("seat bind", seat)).character).toBeNull();
    const seal = ["miller", "abbot"].map((id) => ({ sealed_id: id, scope: "plot", payload: `The ${id} lies.` }));
    await gm.json(...turn("s", { seal, whisper: [{ sealed_id: "miller", seat }] }));
    expect(await gm.shown("secrets")).toMatch(/Sealed:.*The abbot lies/s);
    const known = await gm.as(token).shown("secrets");
    expect(known).toMatch(/^Whispered:.*The miller lies/s);
    expect(known).not.toContain("abbot");
    await gm.json(...turn("r", { reveal: ["abbot"] }));
    expect(await gm.shown("verify")).toContain("1 secret opened");
  });

  it("keeps a book from players until it is published", async () => {
    const gm = await newCampaign();
    const bytes = Buffer.from([0, 255, 13, 10, 200]);
    writeFileSync(join(home, "old lore.bin"), bytes);
    const player = gm.as((await gm.json("token create --role player")).token);
    await gm.json("book put", join(home, "old lore.bin"));
    await gm.json("book put --name copy.bin", "old lore.bin");
    expect((await player.fails(2, "book get --output got.bin", "old lore.bin")).code).toBe("not_found");
    expect(existsSync(join(home, "got.bin"))).toBe(false);
    await gm.json("book publish", "old lore.bin");
    await player.json("book get --output got.bin", "old lore.bin");
    expect(readFileSync(join(home, "got.bin"))).toEqual(bytes);
    await gm.json("book remove", "old lore.bin");
    expect(await gm.shown("book list")).toMatch(/^NAME.*\ncopy.bin +GM +\w{64}\n$/);
  });

  it("replaces the primer", async () => {
    const gm = await newCampaign();
    const primer = "# Règles\r\nBe fair.\r\n";
    writeFileSync(join(home, "primer.md"), primer);
    await gm.json("primer put primer.md");
    expect((await gm.json("primer get")).primer).toBe(primer);
    await gm.json("primer get --output primer-copy.md");
    expect(readFileSync(join(home, "primer-copy.md"), "utf8")).toBe(primer);
    expect((await gm.fails(2, "primer put missing.md")).error).toBe("there is no file at missing.md");
  });

  it("forks from a turn or a checkpoint, with a token that works", async () => {
    const gm = await newCampaign();
    const first = await gm.json(...turn("a", { recap_append: "One." }));
    const { checkpoint_id } = await gm.json("checkpoint --output fork.zip");
    await gm.json(...turn("b", { recap_append: "Two." }));
    const fork = await gm.json("fork --turn-id a --title Elsewhere");
    expect(fork).toMatchObject({ title: "Elsewhere", state_head: first.state_head, token: expect.any(String) });
    expect(
      (
        await cli(fork.id)
          .as(fork.token)
          .json(...turn("c", {}))
      ).status,
    ).toBe("COMMITTED");
    expect(await gm.shown("fork --checkpoint", checkpoint_id)).toMatch(/--campaign \S+.*TURNKEEPER_TOKEN=\S+/s);
    expect((await gm.fails(2, "fork")).error).toContain("--checkpoint or --turn-id");
  });

  it("has shown a fork's token by the time the wait is cut short", async ({ onTestFinished }) => {
    const cluster = await startCluster();
    onTestFinished(() => cluster.stop());
    const api = await cluster.start("api");
    const { id } = (await api.post("/v1/campaigns", { title: "Slow" })).body;
    const { checkpoint_id } = (await api.post(`/v1/campaigns/${id}/checkpoints`)).body;
    const child = cli(id, { TURNKEEPER_URL: api.url }).launch("fork --title Late --checkpoint", [checkpoint_id]);
    const [notice] = await once(child.stderr, "data");
    child.kill("SIGKILL");
    const token = /TURNKEEPER_TOKEN=(\S+)/.exec(String(notice))?.[1] ?? "none";
    await cluster.start("worker");
    await eventually(async () =>
      expect((await api.as(token).get("/v1/campaigns")).body.campaigns).toMatchObject([{ title: "Late" }]),
    );
  });
});
