import { beforeEach, describe, expect, test } from "vitest";
import { memoryTable } from "../../../test/support/memory-table.ts";
import { earn, spend } from "../../../test/support/play.ts";
import { at, CAMP, clock, create, ruled, secret } from "../../../test/support/world.ts";
import { answerCommand } from "../commands.ts";
import { progressOf } from "../progress.ts";

let table;
beforeEach(async () => {
  table = await memoryTable(CAMP);
});

const set = (more) => ({ op: "set", record: "ila", ...more });
const take = (to, quantity) => ({ op: "transfer", from: "chest", to, item: "gem", quantity });

describe("the world", () => {
  test("changing one carried item leaves the other four alone", async () => {
    await table.commits({ world: [{ op: "adjust", record: "ila", item: "torch", by: -1 }] });
    const [ila] = answerCommand("inventory", table.rows.tip, table.rows.everyRow(), "ila").content.records;
    expect(ila.inventory.map(({ name, value }) => `${value} ${name}`)).toEqual([
      "4 bread",
      "2 chalk",
      "1 flint",
      "1 rope",
      "2 torch",
    ]);
  });

  test("of two who take 1 and 100 from a chest of 100, the second is refused", async () => {
    await table.commits({ world: [take("ila", 1)] });
    expect(await table.refuses("overdraft", { world: [take("bram", 100)] })).toMatch(/1 short/);
    expect([table.value("chest/item/gem"), table.value("ila/item/gem"), table.value("bram/item/gem")]).toEqual([
      99,
      1,
      undefined,
    ]);
  });

  test.each([
    [{ provenance: "BOUNDED", value: 3 }, /needs "bounds"/],
    [{ provenance: "BOUNDED", bounds: { min: 5, max: 2 } }, /min above/],
    [{ provenance: "BOUNDED", bounds: { min: 1, max: 2 }, value: 3 }, /outside/],
    [{ bounds: { min: 1, max: 2 } }, /must be BOUNDED/],
    [{ provenance: "FUTURE_UNKNOWN", value: 3 }, /no value/],
    [{ provenance: "NOT_TRACKED", value: null }, /no value/],
    [{ provenance: "DERIVED" }, /needs a value/],
    [{ provenance: "SEALED", value: 3 }, /cannot be SEALED/],
  ])("provenance means what it says: %j", async (fields, cause) => {
    expect(await table.refuses("provenance", { world: [set({ attribute: "age", ...fields })] })).toMatch(cause);
  });

  test("a bounded value moves with its bounds, and an untracked one cannot move", async () => {
    await table.commits({
      world: [
        set({ item: "arrow", provenance: "BOUNDED", bounds: { min: 3, max: 6 } }),
        set({ attribute: "age", provenance: "NOT_TRACKED" }),
      ],
    });
    await table.commits({ world: [{ op: "adjust", record: "ila", item: "arrow", by: -2 }] });
    expect(table.rows.get("value", "ila/item/arrow").body.bounds).toEqual({ min: 1, max: 4 });
    await table.refuses("overdraft", { world: [{ op: "adjust", record: "ila", item: "arrow", by: -2 }] });
    await table.refuses("provenance", { world: [{ op: "adjust", record: "ila", attribute: "age", by: 1 }] });
  });

  test("a base row is held only to never being visibly SEALED", async () => {
    await table.commits({ timeline_append: [{ summary: "Some day.", provenance: "FUTURE_UNKNOWN" }] });
    await table.refuses("provenance", { timeline_append: [{ summary: "Hush.", provenance: "SEALED" }] });
    await table.refuses("provenance", { project_updates: [clock("c", { source_authority: "SEALED" })] });
  });

  test.each([
    ["STAGED_PROJECT", { stages: ["a", "b", "c", "d"], completed_stages: ["a"] }],
    ["RESEARCH_EVIDENCE", { clues: ["a"], needed: 4 }],
    ["TRAINING_MASTERY", { sessions: 2, needed: 8 }],
    ["MAINTENANCE_RECOVERY", { repaired: 1, days_left: 3 }],
    ["COUNTDOWN_DEADLINE", { days_left: 6, days: 8 }],
    ["PRESSURE_ESCALATION", { level: 1, max: 4 }],
    ["RESOURCE_ACCUMULATION", { have: 2.5, target: 10 }],
    ["CONTRACT_OBLIGATION", { paid: 25, owed: 100 }],
    ["LOCKED_UPGRADE", { met: ["a"], requirements: ["a", "b", "c", "d"] }],
    ["OPERATION_PLAN", { steps: ["a", "b", "c", "d"], completed_steps: 1 }],
  ])("%s has a progress figure where its state allows", (model_type, state) => {
    expect(progressOf({ model_type, state, legacy_progress: null }).fraction).toBe(0.25);
    expect(progressOf({ model_type, state: { mood: "good" }, legacy_progress: null })).toBeUndefined();
  });
});

describe("arithmetic and time", () => {
  test("balances are exact decimals", async () => {
    await table.commits({ ledger_append: [earn(0.1, "oil"), earn(0.2, "oil")] });
    expect(table.balance("oil")).toBe("0.3");
    await table.commits({ ledger_append: [spend(0.3, "oil")] });
    expect(table.balance("oil")).toBe("0");
  });

  test("5,000 cannot come from a purse of 120, unless it is a debt", async () => {
    expect(await table.refuses("overdraft", { ledger_append: [spend(5000)] })).toMatch(/holds 120.*takes 5000.*debt/);
    await table.refuses("overdraft", { ledger_append: [spend(100), spend(21)] });
    await table.refuses("overdraft", { ledger_append: [{ ...spend(1), unit: "coins" }] });
    await table.refuses("overdraft", { hidden: { ledger_append: [spend(121)] } });
    await table.commits({ ledger_append: [{ ...spend(5000), debt: true }] });
    await table.commits({ ledger_append: [spend(1)] });
    expect(table.balance("coin")).toBe("-4881");
  });

  test("a debt excuses only its own unit, and its own side", async () => {
    const gems = (amount, more) => ({ ...earn(amount), unit: "gem", ...more });
    await table.commits({ ledger_append: [gems(1, { entry_id: "gems" })] });
    const loan = { from: "coin", to: "bank", amount: 500, unit: "gem", memo: "Lent", debt: true };
    const correction = { reason: "Miscounted.", amend: [{ kind: "ledger", id: "gems", amount: -9, debt: true }] };
    await table.refuses("overdraft", { ledger_append: [spend(121), gems(-500, { debt: true })] });
    await table.refuses("overdraft", { ledger_append: [spend(121)], ledger_transfers: [loan] });
    await table.refuses("overdraft", { ledger_append: [spend(121)], correction });
    const hidden = { ledger_append: [{ ...spend(500), debt: true }] };
    await table.refuses("overdraft", { ledger_append: [spend(121)], hidden });
    await table.commits({ ledger_append: [spend(120)], correction, hidden });
  });

  test("a GM may open an account below zero, and an adjudicator may not", async () => {
    await table.refuses(
      "overdraft",
      { ledger_append: [{ ...spend(5, "tab"), involuntary: "A fine." }] },
      ruled("I wait."),
    );
    await table.commits({ ledger_append: [spend(5, "tab")] });
  });

  test("a hidden sum neither covers nor blocks what is spent in the open", async () => {
    await table.commits({ hidden: { ledger_append: [earn(500)] } });
    await table.refuses("overdraft", { ledger_append: [spend(121)] });
    await table.commits({ hidden: { ledger_append: [spend(610)] } });
    await table.commits({ ledger_append: [spend(120)] });
  });

  test("a transfer balances, and needs the money to be there", async () => {
    const transfer = (from, amount) => ({
      ledger_transfers: [{ from, to: "bank", amount, unit: "coin", memo: "Deposit" }],
    });
    await table.commits(transfer("coin", 20.5));
    expect([table.balance("coin"), table.balance("bank")]).toEqual(["99.5", "20.5"]);
    await table.refuses("overdraft", transfer("nowhere", 1));
    await table.refuses("invalid_request", transfer("coin", -1));
  });

  test("resources agree with the ledger by the change or by the balance", async () => {
    const both = (spent, coin) => ({ ledger_append: [spend(spent)], status_patch: { resources: { coin } } });
    expect(await table.refuses("arithmetic", both(4, 117))).toMatch(/by -4 to 116.*120 to 117/);
    await table.commits({ status_patch: { resources: { coin: 50 } } });
    await table.commits(both(4, 46));
    await table.commits(both(4, 112));
  });

  test("time falls only in a correction, even by way of another axis", async () => {
    await table.commits({}, { campaign_time_after: at(60) });
    await table.refuses("chronology", { status_patch: { campaign_time: at(59) } });
    await table.commits({}, { campaign_time_after: at(0, "dream") });
    await table.commits({}, { campaign_time_after: "later" });
    await table.refuses("chronology", {}, { campaign_time_after: at(59) });
    const entry = await table.commits({ correction: { reason: "Miscounted." } }, { campaign_time_after: at(30) });
    expect(entry.validation_receipt.checks).not.toContain("chronology");
  });
});

describe("sovereignty", () => {
  test.each([
    "playerEmotion",
    "PLAYER-INTENT",
    "player power use",
    "Player.Tactics",
    "_player_action",
    "ｐlayer_belief",
  ])("the key %s is refused anywhere", async (key) => {
    await table.refuses("player_sovereignty", { world: [set({ attribute: "mood", value: [{ [key]: 1 }] })] });
    await table.refuses("player_sovereignty", { world: [set({ attribute: key, value: 1 })] });
  });

  test.each(["player_actions", "playersBeliefs", "player priorities", "player_rejection"])(
    "the key %s is a GM's to add, and an adjudicator may only leave it be",
    async (key) => {
      const notes = (more) => ({ status_patch: { notes: { [key]: 2, ...more } } });
      await table.refuses("player_sovereignty", notes(), ruled("I wait."));
      await table.refuses(
        "player_sovereignty",
        { world: [set({ record: "guard", attribute: key, value: 1 })] },
        ruled("I wait."),
      );
      await table.commits(notes());
      await table.commits(notes({ rain: true }), ruled("I wait."));
    },
  );

  test("an adjudicator gives an NPC a mood, and a character a wound, with no one's leave", async () => {
    const world = [set({ record: "guard", attribute: "mood", value: "sour" }), set({ attribute: "wounds", value: 1 })];
    await table.commits({ world }, ruled("I wait."));
  });

  test("a seat declares only for its own character", async () => {
    await table.refuses("player_sovereignty", {}, { seat: "north", seat_character: "ila", character: "bram" });
    await table.commits({}, { seat: "north", seat_character: "ila", character: "ila" });
  });

  test.each([
    [
      "a holding",
      (why) => ({ world: [{ op: "transfer", from: "ila", to: "guard", item: "rope", quantity: 1, ...why }] }),
    ],
    ["the party's purse", (why) => ({ ledger_append: [{ ...spend(5), ...why }] })],
    [
      "a promise",
      (why) => ({ project_updates: [clock("vow", { model_type: "CONTRACT_OBLIGATION", owner_id: "ila", ...why })] }),
    ],
    ["a belief", (why) => ({ world: [set({ attribute: "beliefAboutGuard", value: "honest", ...why })] })],
    ["a feeling", (why) => ({ world: [set({ attribute: "current_emotion", value: "grateful", ...why })] })],
    ["a hidden theft", (why) => ({ hidden: { ledger_append: [{ ...spend(5), ...why }] } })],
  ])("an adjudicator needs the player's words, or a cause, to change %s", async (_, change) => {
    const turn = ruled("I hand it over, and sigh.");
    await table.refuses("player_sovereignty", change({}), turn);
    await table.refuses("player_sovereignty", change({ chosen: "I agree to the deal" }), turn);
    await table.refuses("player_sovereignty", change({ chosen: "hand it over" }), { ...turn, seat: undefined });
    await table.commits(change({ chosen: "hand it over" }), turn);
    await (await memoryTable(CAMP)).commits(change({ involuntary: "Taken by force." }), turn);
  });

  test("the words must be from that character's own seat, in this turn or an earlier one", async () => {
    await table.commits(
      {},
      { turn_id: "offer", declaration: "Bram can have my rope.", seat: "north", seat_character: "ila" },
    );
    const brams = { ...ruled("I take the rope."), seat: "south", seat_character: "bram" };
    const give = (chosen) => ({
      world: [{ op: "transfer", from: "ila", to: "bram", item: "rope", quantity: 1, chosen }],
    });
    await table.refuses("player_sovereignty", give("I take the rope"), brams);
    await table.commits(give({ quote: "can have my rope", turn_id: "offer" }), brams);
  });

  test("an adjudicator has no way round: not resources, an override or a correction", async () => {
    for (const delta of [
      { status_patch: { resources: {} } },
      { allow_leak: { reason: "x" } },
      { correction: { reason: "x" } },
    ]) {
      await table.refuses("player_sovereignty", delta, ruled("I wait."));
    }
  });
});

describe("knowledge", () => {
  const learn = (more) => ({ world: [{ op: "learn", record: "guard", fact: "plan", ...more }] });
  beforeEach(() =>
    table.commits({ world: [{ op: "fact", id: "plan", text: "They go in at dawn.", known_by: ["ila"] }] }),
  );

  test("an NPC learns from one who knows, or by being there", async () => {
    await table.refuses("npc_knowledge", learn({}));
    await table.refuses("npc_knowledge", learn({ from: "bram" }));
    await table.refuses("npc_knowledge", learn({ witnessed: true }));
    await table.commits({ ...learn({ witnessed: true }), status_patch: { location: "gatehouse" } });
    await table.commits(learn({ from: "ila" }));
  });

  test("First Establishment cannot hand it to them", async () => {
    const reason = "The scene needs it.";
    await table.refuses("npc_knowledge", {
      establish: [{ op: "learn", record: "guard", fact: "plan", witnessed: true, reason }],
    });
    await table.refuses("npc_knowledge", {
      establish: [{ op: "fact", id: "f", text: "Ila hides a key.", known_by: ["guard"], reason }],
    });
    await table.commits({
      establish: [{ op: "fact", id: "f", text: "The gate sticks.", known_by: ["guard"], reason }],
    });
  });
});

describe("First Establishment", () => {
  const reason = "Play needs it now.";

  test("fills only a gap, with a reason", async () => {
    await table.commits({
      world: [
        set({ attribute: "age", provenance: "BOUNDED", bounds: { min: 20, max: 30 } }),
        set({ attribute: "home", provenance: "NOT_TRACKED" }),
      ],
    });
    const refused = (op) => table.refuses("first_establishment", { establish: [op] });
    expect(await refused(set({ attribute: "hp", value: 100, reason }))).toMatch(/has a value/);
    expect(await refused(set({ attribute: "age", value: 25, reason }))).toMatch(/BOUNDED/);
    expect(await refused(set({ attribute: "home", value: "Marsh" }))).toMatch(/reason/);
    expect(await refused({ ...create("guard", "npc"), reason })).toMatch(/exists/);
    await table.commits({ establish: [set({ attribute: "home", value: "Marsh", reason })] });
    expect(table.rows.get("value", "ila/attribute/home").body.provenance).toBe("GENERATED_CANON");
  });

  test("cannot mend a sum", async () => {
    const pay = { op: "transfer", from: "ila", to: "guard", item: "ring", quantity: 1 };
    await table.refuses("first_establishment", { establish: [set({ item: "ring", value: 1, reason })], world: [pay] });
    await table.refuses("first_establishment", { establish: [set({ item: "coin", value: 900, reason })] });
    await table.refuses("first_establishment", {
      establish: [{ op: "adjust", record: "ila", item: "rope", by: 1, reason }],
    });
    await table.commits({ world: [{ op: "clear", record: "ila", item: "rope" }] });
    await table.refuses("first_establishment", { establish: [set({ item: "rope", value: 1, reason })] });
  });

  test("comes before the roll that depends on it", async () => {
    const rolls = [{ dice: "1d20", depends_on: ["guard/attribute/wits"] }];
    const wits = { op: "set", record: "guard", attribute: "wits", value: 12 };
    await table.refuses("first_establishment", { rolls, world: [wits] });
    await table.refuses("first_establishment", { rolls, hidden: { establish: [{ ...wits, reason }] } });
    await table.commits({ rolls, establish: [{ ...wits, reason }] });
  });

  test("puts no hidden obstacle in the way of the declaration being ruled on", async () => {
    const trap = { hidden: { establish: [{ op: "set", record: "chest", condition: "trapped", reason }] } };
    await table.refuses("first_establishment", trap, ruled("I open the chest."));
    await table.commits(trap, ruled("I feed the fire."));
  });
});

describe("secrets", () => {
  const TRUTH = "The miller drowned his brother beneath the old wheel";
  beforeEach(() =>
    table.commits({
      seal: [secret("mill", { truth: TRUTH, place: "Heron Sluice Gate", mood: "grim" }, { terms: ["fratricide"] })],
    }),
  );

  test.each([
    [{ recap_append: "Whispers of FRATRI-CIDE." }, {}],
    [{ status_patch: { notes: { "Herón sluice... gate": 1 } } }, {}],
    [{}, { narration: "He says the miller  drowned\nhis brother, beneath it." }],
    [{}, { declaration: "Is it fratricide?" }],
    [{}, { turn_id: "fratricide-1" }],
    [{ world: [create("x", "place", { name: "HeronSluiceGate" })] }, {}],
    [
      {
        seal: [secret("new", "Seven bells mean that the raid has begun")],
        recap_append: "Seven bells mean that the raid...",
      },
      {},
    ],
  ])("visible text cannot repeat one: %j %j", async (delta, more) => {
    expect(await table.refuses("sealed_leak", delta, more)).not.toMatch(/mill|fratri|heron|bells/i);
  });

  test("ordinary words, five of a run, and part of a longer word all pass", async () => {
    await table.commits({
      recap_append: "A grim day. The miller drowned his brother's cat? Antifratricides meet at the sluice gate.",
    });
  });

  test("words that were public when it was sealed do not count", async () => {
    await table.commits({}, { narration: "A sign reads Alder Tithe Barn." });
    await table.commits({ seal: [secret("cache", { where: "Alder Tithe Barn", what: "silver" })] });
    await table.commits({ recap_append: "They rest at Alder Tithe Barn." });
  });

  test("a player's guess commits, may be echoed in that turn only, and stays a guess when the secret changes", async () => {
    const guess = { declaration: "I cry fratricide!", seat: "north" };
    await table.commits({ recap_append: "Ila cried fratricide." }, guess);
    await table.refuses("sealed_leak", { recap_append: "Fratricide, then." });
    await table.commits({ seal: [secret("mill", { truth: TRUTH, mood: "worse" })] });
    await table.refuses("sealed_leak", { recap_append: "Fratricide, then." });
  });

  test("a GM can override a match, on the record", async () => {
    const entry = await table.commits({
      recap_append: "A play about fratricide.",
      allow_leak: { reason: "Coincidence." },
    });
    expect(entry.domain_delta.allow_leak.reason).toBe("Coincidence.");
    expect(entry.validation_receipt.checks).not.toContain("sealed_leak");
  });

  test("a reveal opens the commitment, and frees words that it shares with another secret", async () => {
    await table.commits({ seal: [secret("twin", { truth: `${TRUTH} twice` })] });
    const entry = await table.commits({ reveal: ["mill"], recap_append: `${TRUTH}. Fratricide!` });
    expect(entry.validation_receipt.opened).toMatchObject([
      { id: "mill", sealed_at: 1, body: { payload: { truth: TRUTH } } },
    ]);
    await table.commits({ recap_append: TRUTH });
    await table.refuses("sealed_leak", { recap_append: "his brother beneath the old wheel twice" });
    await table.refuses("invalid_request", { seal: [secret("mill", "Sealed again")] });
    expect(await table.audit("player")).toMatchObject({
      errors: [],
      proof: { secrets_opened: 1, sealed_state_checked: false },
    });
  });

  test("a change to anything sealed is logged only as a commitment, wherever the delta puts it", async () => {
    await table.commits({
      hidden: { world: [create("zorvath", "npc", { inventory: { gem: 2 } })], project_updates: [clock("doomclock")] },
    });
    const entry = await table.commits({
      world: [
        { op: "set", record: "zorvath", attribute: "lurks", value: true },
        { op: "transfer", from: "chest", to: "zorvath", item: "gem", quantity: 5 },
      ],
      project_updates: [{ progress_id: "doomclock", state: { filled: 1 } }],
      source_references: ["project:doomclock", "book:atlas.md"],
    });
    expect(table.publicLog()).not.toMatch(/zorvath|doomclock|lurks|miller/i);
    expect(entry.domain_delta).toEqual({
      world: [{ op: "adjust", record: "chest", item: "gem", by: -5 }],
      source_references: ["book:atlas.md"],
    });
    expect([table.value("chest/item/gem"), table.value("zorvath/item/gem")]).toEqual([95, 7]);
    await table.refuses("sealed_leak", {}, { narration: "Zorvath steps out." });
    await table.refuses("sealed_leak", { reveal: ["zorvath/item/gem"] });
    await table.commits({ reveal: ["zorvath"] }, { narration: "Zorvath steps out." });
    expect(table.rows.get("value", "zorvath/attribute/lurks").sealed).toBe(true);
    for (const audience of ["gm", "player"]) expect((await table.audit(audience)).errors).toEqual([]);
  });
});

describe("undo and correction", () => {
  const undo = (from) => ({ undo: { reason: "A slip.", from } });
  const purchase = {
    ledger_append: [spend(5)],
    world: [{ op: "adjust", record: "ila", item: "lamp", by: 1 }],
    recap_append: "Bought a lamp.",
  };

  test("undoing a purchase takes back the coin, the item, the recap and the time, by a new transaction", async () => {
    await table.commits(purchase, { campaign_time_after: at(10) });
    await table.commits({ rolls: [{ dice: "1d6" }] });
    const entry = await table.commits(undo());
    expect(entry).toMatchObject({ campaign_time_after: at(0), validation_receipt: { undone: ["t1"] } });
    expect([table.balance("coin"), table.value("ila/item/lamp"), [...table.rows.all("recap")]]).toEqual([
      "120",
      undefined,
      [],
    ]);
    expect(table.rows.get("dice", "dice").body.next).toBe(1);
    expect(await table.refuses("invalid_request", undo())).toMatch(/no turn to undo/);
    expect(await table.refuses("invalid_request", undo("t1"))).toMatch(/undone already/);
  });

  test("an undo cannot unreveal", async () => {
    await table.commits({ seal: [secret("a", "one"), secret("b", "two")] });
    await table.commits({ reveal: ["a"] });
    await table.commits(undo("t1"));
    expect([table.rows.get("secret", "a").sealed, table.rows.get("secret", "b")]).toEqual([false, undefined]);
  });

  test("a correction mends one row, and the balance with it", async () => {
    await table.commits(purchase);
    const amend = [
      { kind: "ledger", id: "ledger:t1:0", amount: -3 },
      { kind: "recap", id: "recap:t1:0", remove: true },
    ];
    await table.commits({ correction: { reason: "It cost three.", amend } });
    expect([table.balance("coin"), [...table.rows.all("recap")]]).toEqual(["117", []]);
    await table.refuses("overdraft", { correction: { reason: "Or more.", amend: [{ ...amend[0], amount: -300 }] } });
  });
});

test("the receipt lists the checks that ran", async () => {
  const checksOf = async (...turn) => (await table.commits(...turn)).validation_receipt.checks.join(" ");
  expect(await checksOf({})).toBe("delta_shape player_sovereignty chronology sealed_leak");
  expect(
    await checksOf(
      { ledger_append: [{ ...spend(1), chosen: "I pay" }], status_patch: { resources: { coin: 119 } } },
      ruled("I pay."),
    ),
  ).toBe(
    "delta_shape player_sovereignty player_consent first_establishment provenance overdraft arithmetic chronology sealed_leak",
  );
});

describe("what counts as repeating a secret", () => {
  const wizard = {
    attributes: { class: "Wizard", "passive perception": 12 },
    inventory: { "healing potion": 1, "Wand of Sparks": 2 },
  };

  test.each([
    [{ seal: [secret("s", "4821")] }, "The code is 4821."],
    [{ seal: [secret("s", { password: "swordfish", door: "north" })] }, "Say swordfish."],
    [{ seal: [secret("s", { killer: "Aldric Vane", room: 3 })] }, "It was Aldric Vane."],
    [{ seal: [secret("s", { "Zanzibar the Undying Lich": true, x: "y" })] }, "Zanzibar the undying lich wakes."],
    [{ hidden: { world: [{ op: "fact", id: "f", text: "Bo is the spy" }] } }, "So Bo is the spy."],
    [{ hidden: { world: [set({ condition: "lycanthropy", terms: ["werewolf"] })] } }, "A werewolf!"],
  ])("%j is given away by %s", async (sealing, narration) => {
    await table.commits(sealing);
    await table.refuses("sealed_leak", {}, { narration });
  });

  test.each([
    [
      { hidden: { world: [create("vex", "npc", wizard)] } },
      "A wizard with a healing potion and good passive perception.",
    ],
    [
      { seal: [{ sealed_id: "s", scope: "campaign-wide", payload: { status: "active", n: true } }] },
      "A campaign-wide rule is active.",
    ],
    [{ hidden: { ledger_append: [{ ...earn(1, "them"), memo: "Monthly wages" }] } }, "Monthly wages are due."],
  ])("%j is not given away by %s", async (sealing, narration) => {
    await table.commits(sealing);
    await table.commits({}, { narration });
  });

  test("a hidden sheet can be like a visible one, and be looted", async () => {
    await table.commits({
      world: [create("oda", "character", { attributes: { class: "Circle Druid" } })],
      hidden: { world: [create("vex", "npc", { ...wizard, attributes: { class: "Circle Druid" } })] },
    });
    await table.refuses("sealed_leak", {}, { narration: "A wand of sparks is near." });
    await table.commits({ world: [{ op: "transfer", from: "vex", to: "ila", item: "Wand of Sparks", quantity: 1 }] });
    await table.commits({}, { narration: "She waves the wand of sparks." });
  });

  test("a guess stays a guess through rewording, respelling and undo, but an override makes words public", async () => {
    const truth = "The duke is secretly a vampire who feeds on miners";
    await table.commits({ seal: [secret("v", truth, { terms: ["nosferatu"] })] });
    await table.commits({}, { declaration: "I bet the duke is secretly a vampire, a nosferatu.", seat: "north" });
    await table.commits({ seal: [secret("v", `${truth} and sheep`, { terms: ["Nosferatu"] })] });
    await table.commits({ seal: [secret("v", "Something else entirely", { terms: [] })] });
    await table.commits({ undo: { reason: "No." }, recap_append: null, correction: null, rotate_seed: null });
    for (const narration of ["The duke is secretly a vampire.", "Nosferatu."])
      await table.refuses("sealed_leak", {}, { narration });
    await table.commits(
      { allow_leak: { reason: "It is the inn's name too." } },
      { narration: "They lodge at the Nosferatu." },
    );
    await table.commits({}, { narration: "The Nosferatu is full." });
  });
});

test("an adjudicator cannot get round one rule by using another key", async () => {
  await table.commits({ world: [set({ attribute: "age", provenance: "BOUNDED", bounds: { min: 40, max: 50 } })] });
  const turn = ruled("I pick the pocket of the guard.");
  await table.refuses(
    "npc_knowledge",
    { world: [{ op: "fact", id: "f", text: "She did it.", about: ["ila"], known_by: ["guard"] }] },
    turn,
  );
  await table.refuses("first_establishment", { world: [set({ attribute: "age", value: 45 })] }, turn);
  await table.refuses(
    "first_establishment",
    { rolls: [{ dice: "1d20" }], hidden: { world: [{ op: "set", record: "guard", attribute: "wary", value: 30 }] } },
    turn,
  );
  await table.refuses(
    "player_sovereignty",
    { establish: [{ op: "set", record: "bram", item: "idol", value: 1, reason: "Why not." }] },
    turn,
  );
});

test("a debt excuses only its own entry", async () => {
  await table.refuses("overdraft", { ledger_append: [spend(200), { ...spend(1), debt: true }] });
  await table.commits({ ledger_append: [spend(100), { ...spend(101), debt: true }] });
});

test("a sealed value changed in the open stays sealed, unless the same turn reveals it", async () => {
  const curse = (value) => set({ attribute: "curse", value });
  await table.commits({ hidden: { world: [curse(1)] } });
  expect((await table.commits({ world: [curse(2)] })).domain_delta).toEqual({});
  expect(table.rows.get("value", "ila/attribute/curse")).toMatchObject({ sealed: true, body: { value: 2 } });
  await table.commits({ reveal: ["ila/attribute/curse"], world: [curse(3)] });
  expect(table.rows.get("value", "ila/attribute/curse")).toMatchObject({ sealed: false, body: { value: 3 } });
});

test("a revealed value does not outlive its undone record", async () => {
  await table.commits({
    world: [create("nix", "npc")],
    hidden: { world: [{ op: "set", record: "nix", attribute: "age", value: 9 }] },
  });
  await table.commits({ reveal: ["nix/attribute/age"] });
  await table.commits({ undo: { reason: "Never there.", from: "t1" } });
  expect(table.value("nix/attribute/age")).toBeUndefined();
  for (const audience of ["gm", "player"]) expect((await table.audit(audience)).errors).toEqual([]);
});
