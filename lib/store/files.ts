import { eq } from "drizzle-orm";
import { campaignFile } from "../../db/schema/index.ts";
import { currentFiles, type FoundedFile } from "../campaign/files.ts";
import { blobNames } from "./blobs.ts";
import type { Queries } from "./database.ts";
import { rowsOfKinds } from "./rows.ts";

export function foundedFiles(db: Queries, campaignId: string): Promise<FoundedFile[]> {
  const { path, sha256, loggedAs } = campaignFile;
  return db.select({ path, sha256, loggedAs }).from(campaignFile).where(eq(campaignFile.campaignId, campaignId));
}

/** Each file's digest now, by path, sealed or not. */
export async function fileDigests(db: Queries, campaignId: string): Promise<Map<string, string>> {
  const founded = await foundedFiles(db, campaignId);
  return currentFiles(founded, await rowsOfKinds(db, campaignId, ["file"]), await blobNames(db, campaignId));
}
