import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { intentOf } from "../lib/dm/oracle/intent.ts";
import { STARTER } from "../lib/dm/starter/starter.ts";
import { newTable } from "./support/play.ts";
import { startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function sit(genesis, character = undefined) {
  const gm = await newTable(server, genesis);
  const player = await gm.as("player", { character });
  let turns = 0;
  async function say(declaration) {
    const { body } = await player.post("/turns", { turn_id: `t${++turns}`, declaration });
    expect(body.status, JSON.stringify(body)).toBe("COMMITTED");
    const { validation_receipt: receipt, domain_delta: delta } = (await player.log()).at(-1);
    expect(receipt.ruled_by).toBe("oracle");
    return { narration: body.narration, rolls: receipt.rolls ?? [], delta };
  }
  return { gm, player, say, phase: async () => (await player.command("status")).phase };
}

const hero = (attributes, inventory = {}) => ({
  op: "create",
  id: "ila",
  type: "character",
  name: "Ila",
  attributes,
  inventory,
});

test.each([
  ["Is the door locked?", { kind: "question", yesFrom: 11 }],
  ["is it guarded? (unlikely)", { kind: "question", yesFrom: 16 }],
  ["Who sent it?", { kind: "wonder" }],
  ["I look around.", { kind: "survey" }],
  ["We rest.", { kind: "rest" }],
  ["“Is anyone home?”", { kind: "act", approach: "charm" }],
  ["I run to the gate and climb it", { kind: "act", going: true, approach: "grace" }],
  ["扉を開ける", { kind: "act", approach: undefined }],
])("reads %s", (declaration, intent) => expect(intentOf(declaration)).toMatchObject(intent));

describe.concurrent("the oracle", () => {
  test("rolls against the sheet, in either style, and counts gear but nothing sealed", async () => {
    const hidden = { world: [{ op: "set", record: "ila", attribute: "charm", value: 3 }] };
    const { say } = await sit({ world: [hero({ STR: 14, grace: -1 }, { rope: 1 })], hidden }, "ila");
    const diceOf = async (declaration) => (await say(declaration)).rolls[0].dice.replace(/ |#.*/g, "");
    expect(await diceOf("I force the gate.")).toBe("2d6+2");
    expect(await diceOf("I climb.")).toBe("2d6-1");
    expect(await diceOf("I climb the rope.")).toBe("2d6");
    expect(await diceOf("I plead.")).toBe("2d6");
  });

  test("answers a question as the die fell", async () => {
    const { say } = await sit({});
    for (let n = 0; n < 8; n++) {
      const { narration, rolls } = await say("Is the bridge out? Likely.");
      expect(narration).toContain(rolls[0].total >= 6 ? "says: Yes" : "says: No");
    }
  });

  test("is not stopped by a secret that shares a word with its stock lines", async () => {
    const { say } = await sit({
      seal: [{ sealed_id: "s", scope: "plot", payload: "x", terms: ["hour", "wits", "oracle"] }],
    });
    expect((await say("Is it raining?")).narration).toMatch(/Yes|No/);
    expect((await say("We rest.")).narration).not.toContain("hour");
    expect((await say("I search.")).rolls[0].label).toBeUndefined();
  });

  test("keeps a secret until its place, words and forerunner are met, and a check does not fail", async () => {
    const secret = (sealed_id, text, when) => ({ sealed_id, scope: "plot", payload: { text, when } });
    const { say } = await sit(
      {
        world: [hero({ wits: 3 }, { lamp: 1 }), { op: "create", id: "mill", type: "place", name: "the Mill" }],
        seal: [
          secret("second", "Zyxquor owns the deed.", { after: ["first"] }),
          secret("first", "Qwertle hid under sacks.", { at: "mill", words: ["loft"] }),
        ],
      },
      "ila",
    );
    expect((await say("I search the loft.")).delta.reveal).toBeUndefined();
    expect((await say("I go to the mill and search.")).delta.reveal).toBeUndefined();
    for (const word of ["Qwertle", "Zyxquor"]) {
      for (let failed = true; failed; ) {
        const { narration, rolls } = await say("I search the loft by lamp.");
        failed = rolls[0].total < 7;
        expect(narration.includes(word)).toBe(!failed);
      }
    }
  });
});

describe.concurrent("the starter adventure", () => {
  test.each(STARTER.characters.map(({ id }) => id))("%s can play it to an ending", async (character) => {
    const { gm, player, say, phase } = await sit(STARTER.genesis, character);
    const steps = [
      ["I search the skiff.", "oilskin"],
      ["I go to the inn and question Hobb.", "tore up his debts"],
      ["I go to the salt works and force the padlock.", "Oda climbs out"],
      ["I go to the chapel and search the font.", "green bronze"],
      ["I climb the belfry and ring the bell.", "a little flat"],
    ];
    let narration = "";
    for (const [declaration, found] of steps)
      while (!narration.includes(found) && (await phase()) !== "Ended") ({ narration } = await say(declaration));
    expect(narration).toMatch(/a little flat|still trying to ring/);
    expect(await phase()).toBe("Ended");
    expect((await say("I search.")).rolls).toEqual([]);
    for (const table of [gm, player]) expect((await table.verify()).errors).toEqual([]);
  });

  test("chance does not answer for the plot, and a question to someone present is a check", async () => {
    const { say, player } = await sit(STARTER.genesis, "pell");
    const { answer } = (await player.post("/ask", { question: "What does Wren know?" })).body;
    expect([answer.includes("apprentice"), answer.includes("on Sunday")]).toEqual([true, false]);
    expect((await say("Is Oda alive?")).rolls).toEqual([]);
    expect((await say("What happened here?")).rolls[0].label).toBe("charm");
  });

  test("the sea comes in on those who wait, and what they never found stays sealed", async () => {
    const { player, say, phase } = await sit(STARTER.genesis, "pell");
    const told = [];
    for (let n = 0; n < 8; n++) told.push((await say("I wait.")).narration);
    expect(told.map((text) => /gulls|cannon|trying to ring/.test(text))).toEqual([0, 0, 1, 0, 0, 1, 0, 1].map(Boolean));
    expect(await phase()).toBe("Ended");
    expect(JSON.stringify(await player.log())).not.toContain("Drowned land");
  });
});
