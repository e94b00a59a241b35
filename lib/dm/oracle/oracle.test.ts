import { describe, expect, test } from "vitest";
import { memoryTable } from "../../../test/support/memory-table.ts";
import { castRolls } from "../../campaign/dice/rolls.ts";
import { Keys } from "../../campaign/keys.ts";
import { verdictOn } from "../../campaign/receipt.ts";
import { Refusal } from "../../campaign/refusal.ts";
import { STARTER } from "../starter/starter.ts";
import { consultOracle } from "./oracle.ts";

const keys = new Keys("a key for tests");

/** Each `seed` is a different run of real dice. `say` takes a total, to enter as a physical roll instead. */
async function sit(genesis, character = null, seed = 0) {
  const table = await memoryTable(genesis);
  if (seed) await table.commits({ rolls: Array.from({ length: seed }, () => ({ dice: "37d6" })) });
  async function say(declaration, total = undefined) {
    const rolls = [];
    const roll = (asked) => {
      rolls.push(total === undefined ? asked : { ...asked, total });
      if (total !== undefined) return { dice: asked.dice, total, shown: "", faces: [], ...verdictOn(total, asked) };
      const dice = table.rows.get("dice", "dice").body;
      return castRolls(rolls, keys.ownSeed(dice), dice.next).at(-1);
    };
    const { delta, narration } = consultOracle(table.rows, { turnId: "t", declaration, character }, roll);
    const seat = { entered_by: "player", seat: "s", seat_character: character ?? undefined };
    await table.commits(
      { ...delta, rolls },
      { declaration, narration, ruled_by: "oracle", adjudicated: true, ...seat },
    );
    return { delta, narration, rolls };
  }
  const isOut = (id) => !table.rows.get("secret", id).sealed;
  const filled = (id) => table.rows.get("project", id).body.state.filled;
  return { table, say, isOut, filled, ended: () => table.rows.get("status", "status").body.phase === "Ended" };
}

const create = (id, type, name, attributes = {}, inventory = {}) => ({
  op: "create",
  id,
  type,
  name,
  attributes,
  inventory,
});
const secret = (sealed_id, payload, terms = []) => ({ sealed_id, scope: "plot", payload, terms });
const clock = (progress_id, segments, model_type = "COUNTDOWN_DEADLINE") => ({
  progress_id,
  model_type,
  title: progress_id,
  owner_id: "ila",
  state: { filled: 0, segments },
});
const MILL = {
  status_patch: { location: "mill" },
  world: [
    create("ila", "character", "Ila"),
    create("mill", "place", "the Mill", { complications: ["The wheel jams."] }),
    create("weir", "place", "Long Weir"),
    create("bo", "npc", "Bo", { location: "mill" }),
  ],
};

describe("the oracle", () => {
  test.each([
    [{ STR: 4, DEX: 15 }, "2d6-3"],
    [{ might: 3 }, "2d6+3"],
    [{}, "2d6"],
  ])("reads the sheet %j as %s", async (attributes, dice) => {
    const { say } = await sit({ world: [create("ila", "character", "Ila", attributes)] }, "ila");
    expect((await say("Can I force the gate?")).rolls[0].dice).toBe(`${dice} # might`);
  });

  test("rolls nothing where nothing is at risk, and moves between places in time", async () => {
    const { say, table } = await sit(MILL, "ila");
    for (const said of ["I sit down.", "help", "go north", "I'm going to the weir"])
      expect((await say(said)).rolls).toEqual([]);
    expect(table.rows.get("status", "status").body).toMatchObject({
      location: "Long Weir",
      campaign_time: { elapsed_minutes: 11 },
    });
  });

  test.each([
    [20, "Yes, and"],
    [12, "Yes."],
    [6, "Yes, but"],
    [5, "No, but"],
    [3, "No."],
    [1, "No, and"],
  ])("answers a likely %i with %s", async (total, answer) => {
    const { say } = await sit({});
    expect((await say("The bridge is out (likely)", total)).narration).toContain(answer);
  });

  test("ticks the open threat on a failure, a watched hidden one on any cost, and named work on a success", async () => {
    const { say, filled, isOut, table } = await sit(
      {
        ...MILL,
        project_updates: [clock("storm", 4), clock("raft", 1, "STAGED_PROJECT")],
        hidden: { project_updates: [clock("idle", 2), clock("hunt", 2)] },
        seal: [secret("hounds", { text: "Hounds are loose.", when: { clock: "hunt" } })],
      },
      "ila",
    );
    expect((await say("I search.", 8)).narration).toContain("The wheel jams.");
    expect([filled("storm"), filled("hunt"), table.publicLog().includes("hunt")]).toEqual([0, 1, false]);
    await say("I build the raft.", 3);
    expect([...["storm", "hunt", "idle", "raft"].map(filled), isOut("hounds")]).toEqual([1, 2, 0, 0, true]);
    expect((await say("I build the raft.", 11)).narration).toContain("The clock is full: raft.");
  });

  test.each([
    [{ with: "bo" }, ["I search Bo.", 11], ["I talk to Bo.", 8]],
    [{ by: ["grace"] }, ["I search.", 11], ["I climb.", 8]],
    [{ outcome: "success" }, ["I search.", 9], ["I search.", 10]],
    [{ outcome: "failure" }, ["I search.", 7], ["I search.", 6]],
    [{ at: "weir", outcome: "any" }, ["I search.", 11], ["I search the weir.", 2]],
  ])("keeps a secret until %j", async (when, miss, hit) => {
    const { say, isOut } = await sit({ ...MILL, seal: [secret("s", { text: "Zyxquor did it.", when })] }, "ila");
    await say(...miss);
    expect(isOut("s")).toBe(false);
    expect((await say(...hit)).narration).toContain("Zyxquor did it.");
  });

  test("gives items, offers a lead while it is open, and leaves out effects that would be refused", async () => {
    const world = [
      { op: "adjust", record: "ila", item: "gold", by: -1 },
      { op: "clear", record: "nobody", attribute: "x" },
      { op: "set", record: "bo", condition: "awake" },
    ];
    const leads = [{ until: "box", text: "try the chest" }];
    const seal = [
      secret("box", { text: "Qwertle lies inside.", when: { holding: ["key"] } }),
      secret("mat", { text: "Something glints.", when: {}, gives: ["key"], world, leads }),
    ];
    const { say, table, isOut } = await sit({ ...MILL, seal }, "ila");
    expect((await say("I search.", 11)).narration).toContain("You could try the chest.");
    expect(["ila/item/key", "ila/item/gold", "bo/condition/awake"].map(table.value)).toEqual([1, undefined, true]);
    expect((await say("I search.", 11)).narration).not.toContain("chest");
    expect(isOut("box")).toBe(true);
  });

  test("holds back a secret that would give another away, and never echoes a declaration", async () => {
    const seal = [secret("a", { text: "Ask for Zyxquor.", when: {} }), secret("b", "x", ["Zyxquor"])];
    const { say, isOut } = await sit({ ...MILL, seal }, "ila");
    expect(JSON.stringify(await say("I search the gooseberries.", 11))).not.toContain("gooseberries");
    expect(isOut("a")).toBe(false);
  });

  test("is never refused, in odd campaigns with odd declarations", async () => {
    let n = 1;
    const pick = (list) => {
      n = (n * 48271) % 2147483647;
      return list[n % list.length];
    };
    const some = (most, make) => Array.from({ length: pick([0, 1, most, most]) }, (_, index) => make(index));
    const words =
      "go search talk force climb rest sit is who the Mill weir Bo storm ? “ (likely) 扉 $& __proto__ clock hour oracle moment could".split(
        " ",
      );
    const odd = () =>
      pick([null, 0, -3, 2.5, 1e200, 17, "", "mill", "Long Weir", [], ["It creaks.", 4], { a: 1 }, true]);
    const effect = () => ({
      op: pick(["set", "adjust", "clear"]),
      record: pick(["ila", "bo", "ghost", "none"]),
      [pick(["item", "attribute", "condition"])]: pick(["hp", "key", "player_intent", "location"]),
      ...pick([{}, { by: -2 }, { by: 1 }, { value: odd() }]),
    });
    let played = 0;
    for (let round = 0; round < 150; round++) {
      const genesis = {
        status_patch: {
          location: pick([null, "mill", "nowhere"]),
          campaign_time: pick([odd(), { elapsed_minutes: 990 }]),
        },
        world: [
          create("ila", "character", "Ila", { hp: odd(), max_hp: odd(), STR: odd(), wits: odd() }),
          create("mill", "place", "the Mill", { description: odd(), finds: odd(), leads: odd() }),
          create("weir", "place", "Long Weir", { complications: odd() }),
          create("bo", "npc", "Bo", { location: odd(), rumours: odd() }),
        ],
        project_updates: some(1, () => ({ ...clock("storm", odd()), ...pick([{}, { state: odd() }]) })),
        hidden: {
          world: [create("ghost", "npc", "Grey Wanderer", { location: "mill" })],
          project_updates: [clock("hunt", 2)],
        },
        seal: some(5, (index) => {
          const when = pick([{}, { clock: "hunt" }, { clock: "storm" }, { outcome: "any" }, { at: "weir" }, odd()]);
          const text = pick(["The oracle says so.", "An hour", "Grey Wanderer waits.", "Long Weir", ""]);
          const payload = {
            text,
            when,
            world: some(3, effect),
            gives: some(1, () => pick(["key", ""])),
            advances: pick(["hunt", "storm"]),
          };
          const term = pick(["hour", "clock", "says", "scene", "1000", "story", "wits", "moment", "tried"]);
          return secret(`s${index}`, pick([payload, payload, odd()]), [term]);
        }),
      };
      const seat = await sit(genesis, pick(["ila", "ila", null, "stranger"]), round % 20).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      for (let turn = 0; seat && turn < 12; turn++, played++) {
        const said = `${pick(words)} ${some(4, () => pick(words)).join(" ")} `;
        const { narration } = await seat.say(turn === 11 ? said.repeat(60_000 / Buffer.byteLength(said)) : said);
        expect(narration).not.toBe("");
        if (!seat.table.publicLog().includes("Wanderer waits")) expect(narration).not.toContain("Wanderer");
      }
    }
    expect(played).toBeGreaterThan(1000);
  });
});

describe("the starter adventure", () => {
  const seeds = Array.from({ length: 30 }, (_, seed) => seed);
  const begin = (seed) => sit(STARTER.genesis, STARTER.characters[seed % 3].id, seed);

  test("leads a player who takes whatever is offered to an ending, nearly always the best", async () => {
    const lengths = [];
    for (const seed of seeds) {
      const { say, ended, isOut } = await begin(seed);
      let turns = 0;
      for (let next = "look around"; !ended(); turns++) {
        const { narration } = await say(next);
        next = /You could (.*?)(?:,| or |\.)/.exec(narration)?.[1];
        expect(Boolean(next), narration).toBe(!ended());
        expect(turns).toBeLessThan(30);
      }
      if (isOut("justice")) lengths.push(turns);
    }
    expect(lengths.length).toBeGreaterThan(26);
    expect(Math.min(...lengths)).toBeGreaterThanOrEqual(15);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(25);
  });

  const RESCUE = ["go to the salt works and open the shed", "go to the chapel and look in the font"];
  test.each([
    ["peal", [...RESCUE, "climb the belfry", "ring the bell"]],
    ["dawn", [...RESCUE, "go and talk to the smith", "climb the belfry", "pull the rope"]],
    ["flood", Array(8).fill("wait")],
  ])("can end in %s, and is then over", async (ending, steps) => {
    for (const seed of seeds) {
      const { say, ended, isOut } = await begin(seed);
      for (const said of steps) await say(said);
      expect([isOut(ending), ended()], `seed ${seed}`).toEqual([true, true]);
      expect(await say("I search.")).toEqual({ delta: {}, rolls: [], narration: "This story has reached its end." });
    }
  });

  test("has a lead after every turn of aimless play", async () => {
    const moves = [
      "search",
      "talk",
      "force the door",
      "ring the bell",
      ..."quay inn salt chapel forge belfry".split(" ").map((place) => `go to the ${place}`),
    ];
    for (const seed of seeds) {
      const { say, ended } = await begin(seed);
      for (let turn = 0, n = seed + 1; turn < 60 && !ended(); turn++) {
        n = (n * 48271) % 2147483647;
        const { narration } = await say(moves[n % moves.length]);
        expect(narration.includes("You could"), narration).toBe(!ended());
      }
    }
  });
});

test("of two attributes that fit a check, the same one counts whichever was changed last", async () => {
  const { table, say } = await sit({ world: [create("ila", "character", "Ila", { int: 8, wis: 16 })] }, "ila");
  for (const attribute of ["int", "wis"]) {
    await table.commits({ world: [{ op: "adjust", record: "ila", attribute, by: 1 }] });
    expect((await say("I search the room.")).rolls[0].dice).toBe("2d6-1 # wits");
  }
});
