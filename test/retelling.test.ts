import { expect, onTestFinished, test } from "vitest";
import { newTable } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

test("a Story So Far is brought up to date after an outage, and past another campaign's that cannot be", async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const [broken, sound] = [
    await newTable(server, { recap_append: "They were lost." }),
    await newTable(server, { recap_append: "They met." }),
  ];
  await server.sql.query(`
    CREATE SEQUENCE tries;
    CREATE FUNCTION trip() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF NEW.campaign_id = '${broken.id}' THEN RAISE 'broken'; END IF;
      IF nextval('tries') = 1 THEN RAISE cannot_connect_now; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER trip BEFORE UPDATE ON campaign_file FOR EACH ROW EXECUTE FUNCTION trip()`);
  for (const table of [broken, sound]) await table.post("/turns", { turn_id: "1", declaration: "I wait." });
  await eventually(async () => expect((await sound.get("/story")).body.text).toContain("They met."));
});
