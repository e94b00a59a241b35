import { PRIMER } from "../campaign/files.ts";
import type { Audience } from "../campaign/view.ts";
import type { Material } from "../dm/context.ts";
import { readText } from "./blobs.ts";
import type { Queries } from "./database.ts";
import { fileDigests } from "./files.ts";
import { searchPassages } from "./passages.ts";
import { readStory, storyForTable } from "./story.ts";

const PASSAGES = 8;

/** What a prompt about these declarations takes from the campaign's files and its earlier play. */
export async function recallFor(
  db: Queries,
  campaignId: string,
  audience: Audience,
  turns: Material["turns"],
): Promise<Pick<Material, "primer" | "story" | "passages">> {
  const query = turns.map(({ declaration }) => declaration).join("\n");
  const passages = await searchPassages(db, campaignId, audience, query, PASSAGES);
  if (audience === "player") return { passages, story: (await storyForTable(db, campaignId)) ?? "" };
  const primer = (await fileDigests(db, campaignId)).get(PRIMER);
  return {
    passages,
    story: await readStory(db, campaignId),
    primer: primer && (await readText(db, campaignId, primer)),
  };
}
