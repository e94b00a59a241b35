import { expect } from "vitest";
import { earn, newTable, spend } from "./play.ts";
import { at, CAMP, clock, create, secret } from "./world.ts";

/** A campaign that uses every rule of play. Whatever must stay sealed holds the word CANARY. */
export async function fullGame(server) {
  const table = await newTable(server, {
    ...CAMP,
    seal: [secret("CANARY-genesis", "CANARY-0"), secret("told", "The ford is passable at dusk.")],
  });
  const [north, south] = [
    await table.as("player", { character: "ila" }),
    await table.as("player", { character: "bram" }),
  ];
  const put = async (path, text) =>
    expect((await server.call("PUT", table.path + path, text)).body.status).toBe("COMMITTED");
  await put("/books/CANARY-notes.md", "CANARY-1");
  await put("/books/atlas.md", "CANARY-2, in a draft that is never published");
  await put("/books/atlas.md", "The river runs east.");
  await put("/primer", "CANARY-3");
  await table.commit("hide", {
    seal: [
      { sealed_id: "CANARY-id", scope: "CANARY-scope", payload: { "CANARY-key": "CANARY-4" }, terms: ["CANARY-term"] },
      secret("for-ila", "WHISPERED-1"),
    ],
    hidden: {
      establish: [{ op: "set", record: "guard", attribute: "CANARY-name", value: "CANARY-5", reason: "CANARY-reason" }],
      world: [
        create("CANARY-npc", "npc", { inventory: { "CANARY-item": 1 } }),
        { op: "set", record: "ila", condition: "CANARY-curse" },
        { op: "fact", id: "CANARY-fact", text: "CANARY-6", known_by: ["guard", "ila"] },
      ],
      ledger_append: [
        { ...earn(9, "CANARY-account"), memo: "CANARY-7" },
        { ...spend(2), entry_id: "theft", memo: "A cutpurse" },
      ],
      project_updates: [clock("CANARY-clock", { title: "CANARY-8" })],
      timeline_append: [{ summary: "CANARY-9" }],
      recap_append: "CANARY-10",
      source_references: ["CANARY-source"],
    },
  });
  await table.commit("tick", {
    project_updates: [
      { progress_id: "CANARY-clock", state: { next: "CANARY-11" } },
      clock("raft", { state: { days_left: 3, days: 4 } }),
    ],
    world: [{ op: "transfer", from: "chest", to: "CANARY-npc", item: "gem", quantity: 3 }],
    source_references: ["secret:CANARY-id"],
    whisper: [{ sealed_id: "for-ila", seat: north.seat }],
  });
  await table.commit(
    "buy",
    {
      establish: [{ op: "set", record: "guard", attribute: "price", value: 5, reason: "Ila asks." }],
      ledger_transfers: [
        { from: "coin", to: "guard/coin", amount: 5, unit: "coin", memo: "Toll", chosen: "pay the toll" },
      ],
      world: [{ op: "fact", id: "toll", text: "The toll is five.", known_by: ["ila", "guard"] }],
      rolls: [{ dice: "1d20 adv", difficulty: 10, depends_on: ["guard/attribute/price", "CANARY-id"] }],
      timeline_append: [{ summary: "Paid the toll." }],
      recap_append: "They paid.",
    },
    {
      declaration: "I pay the toll.",
      seat: north.seat,
      ruled_by: "a model",
      campaign_time_after: at(20),
      narration: "He nods.",
    },
  );
  const checkpoint = (await table.post("/checkpoints")).body;
  expect((await south.post("/rolls", { dice: "2d6", faces: [3, 4] })).body.rolls).toMatchObject([
    { total: 7, physical: true },
  ]);
  await table.commit("slip", {
    recap_append: "Wrong.",
    seal: [secret("CANARY-id", "CANARY-12")],
    hidden: { recap_append: "CANARY-13" },
  });
  await table.commit("undo", { undo: { reason: "Wrong table." } });
  await table.commit("show", { reveal: ["told", "theft", "books/atlas.md"] }, { campaign_time_after: at(0, "dream") });
  await put("/books/atlas.md", "The river runs east, then south.");
  await table.commit("mend", {
    correction: {
      reason: "Spelling.",
      amend: [
        { kind: "recap", id: "recap:buy:0", text: "They paid up." },
        { kind: "recap", id: "recap:hide:sealed:0", text: "CANARY-14" },
      ],
    },
  });
  expect((await north.post("/seeds")).body.status).toBe("COMMITTED");
  return { table, north, south, checkpoint };
}
