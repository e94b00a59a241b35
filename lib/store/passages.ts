import { sql } from "drizzle-orm";
import type { Audience } from "../campaign/view.ts";
import { type Passage, searchWords } from "../dm/memory/passages.ts";
import type { Queries } from "./database.ts";
import { catchUp } from "./passage-index.ts";

export { catchUp, type Passage };

/** How many index entries a query's words may read between them, newest first, and the bounds on one word's share. */
const READS = 12_000;
const [FEWEST_READS, MOST_READS] = [25, 2000];

/**
 * The passages that best match any of a sentence's words, best first. Each word has one vote, which the passages that
 * hold it share, so a rare word outweighs many common ones. A player's search reads no sealed entry, even to count it.
 */
export async function searchPassages(
  db: Queries,
  campaignId: string,
  audience: Audience,
  query: string,
  limit: number,
): Promise<Passage[]> {
  const words = searchWords(query);
  if (words === "") return [];
  await catchUp(db, campaignId);
  const sides = audience === "gm" ? [false, true] : [false];
  // A word that fills its share may be in any number of passages, so it only breaks ties.
  const { rows } = await db.execute<Passage>(sql`
    WITH asked AS MATERIALIZED (
      SELECT unnest(lexemes) AS lexeme,
        least(${MOST_READS}::int, greatest(${FEWEST_READS}::int, ${READS}::int / greatest(cardinality(lexemes), 1))) AS share
      FROM tsvector_to_array(to_tsvector('english', ${words}::text)) lexemes
    ), found AS MATERIALIZED (
      SELECT share, ARRAY(
        SELECT passage_id FROM unnest(${sql.param(sides)}::boolean[]) side, LATERAL (
          SELECT passage_id FROM passage_lexeme l
          WHERE campaign_id = ${campaignId} AND sealed = side AND l.lexeme = asked.lexeme
          ORDER BY passage_id DESC LIMIT asked.share
        ) newest
      ) AS ids FROM asked
    ), votes AS (
      SELECT unnest(ids) AS id,
        CASE WHEN cardinality(ids) < share THEN 1000000000 ELSE 10000000 END / (cardinality(ids) + 1) AS vote
      FROM found
    ), best AS (
      SELECT id, sum(vote) AS score FROM votes GROUP BY id ORDER BY score DESC, id DESC LIMIT ${limit}
    )
    SELECT source, text, sealed FROM best, LATERAL (SELECT * FROM passage WHERE id = best.id OFFSET 0) p
    ORDER BY score DESC, best.id DESC`);
  return rows.map(({ source, text, sealed }) => ({ source: JSON.parse(source), text: JSON.parse(text), sealed }));
}

/** The stem of each of these words, as the index spells it. Stop words are left out. */
export async function stemsOf(db: Queries, words: string[]): Promise<Map<string, string>> {
  const { rows } = await db.execute<{ word: string; stem: string }>(sql`
    SELECT word, stem FROM unnest(${sql.param(words)}::text[]) word, unnest(ts_lexize('english_stem', word)) stem`);
  return new Map(rows.map(({ word, stem }) => [word, stem]));
}
