/** A temporary copy of the built product, from which a safeguard can be taken out. The product has no such switch. */
import { cp, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../../..");
const COMMIT = "lib/store/commit.js";

type Edit = [file: string, text: string, replacement: string];

const FENCE: Edit = [COMMIT, " AND h.fence = c.fence", ""];
const lenient = (rows: string): Edit => [COMMIT, `${rows})} WHERE (TABLE go)`, "$& ON CONFLICT DO NOTHING"];

export const REMOVALS = new Map<string, Edit[]>([
  ["sweep", [["apps/worker/turns.js", "await campaignsLeftWaiting(db.queries)", "[]"]]],
  ["fence", [FENCE]],
  // Behind the fence, a stale commit still meets the head check, the inbox check and the primary keys.
  [
    "guards",
    [
      FENCE,
      [COMMIT, "AND h.state_head = c.prior_head AND h.transaction_hash = c.prior_hash", ""],
      [COMMIT, " AND i.status = 'QUEUED'", ""],
      lenient("batch.log"),
      lenient("batch.story.added"),
    ],
  ],
]);

/** Gives the copy's command. */
export async function copyBuild(folder: string, edits: Edit[]): Promise<string> {
  for (const name of ["dist", "package.json"]) await cp(join(ROOT, name), join(folder, name), { recursive: true });
  for (const name of ["node_modules", "db", "skills"]) await symlink(join(ROOT, name), join(folder, name));
  for (const [file, text, replacement] of edits) {
    const path = join(folder, "dist", file);
    const source = await readFile(path, "utf8");
    if (source.split(text).length !== 2) throw new Error(`${file} must hold this exactly once: ${text}`);
    await writeFile(path, source.replace(text, replacement));
  }
  return join(folder, "dist/apps/cli/main.js");
}
