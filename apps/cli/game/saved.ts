/** The games that `play` remembers, latest first. The file holds seats' tokens, so only its owner may read it. */
import { join } from "node:path";
import * as z from "zod";
import { dataFolder, read, write } from "../data-folder.ts";

const FILE = "games.json";

const SavedGame = z.object({
  campaign: z.string(),
  token: z.string().optional(),
  seat: z.string().optional(),
  character: z.string().optional(),
});
export type SavedGame = z.infer<typeof SavedGame>;

export function savedGames(dataDir?: string): SavedGame[] {
  const folder = dataFolder(dataDir);
  const text = read(folder, FILE) || "[]";
  try {
    return z.array(SavedGame).parse(JSON.parse(text));
  } catch {
    throw new Error(`${join(folder, FILE)} is damaged: delete it, and rejoin a game with --campaign`);
  }
}

export function remember(game: SavedGame, dataDir?: string): void {
  const others = savedGames(dataDir).filter(
    ({ campaign, character, token }) => campaign !== game.campaign || (token && character !== game.character),
  );
  write(dataFolder(dataDir), FILE, JSON.stringify([game, ...others], null, 2));
}
