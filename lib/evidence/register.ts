/** The deployment's list of trial pairs, and what it leaves exposed. */
import { dirname, resolve } from "node:path";
import * as z from "zod";
import type { Catalog } from "../teams/catalog/compiled.ts";
import { frozenMap } from "../teams/catalog/frozen.ts";
import { decode, EvidenceError } from "./document.ts";
import { readSource, scoreFile } from "./files.ts";
import { objections } from "./gate.ts";
import { Trust } from "./shapes.ts";

const File = z.string().min(1);
const Entry = z.strictObject({ trial: File, pack: File });
const Register = z.strictObject({
  trust: File,
  strategies: z.record(z.string(), z.strictObject({ thresholds: File, trials: z.tuple([Entry, Entry]) })),
});

/** Scores each trial again from its raw files. One that cannot be believed is a reason against its own Strategy only. */
export async function gateRegister(file: string, catalogDigest: string, openPacks: readonly string[]) {
  const register = decode(Register, await readSource(file));
  const near = (path: string) => resolve(dirname(file), path);
  const trust = decode(Trust, await readSource(near(register.trust)));
  const gates = [];
  for (const [strategy, entry] of Object.entries(register.strategies)) {
    const reasons = [];
    const scores = [];
    for (const { trial, pack } of entry.trials)
      try {
        const thresholds = await readSource(near(entry.thresholds));
        const score = await scoreFile(near(trial), {
          pack: await readSource(near(pack)),
          thresholds,
          trust,
          openPacks,
        });
        if (score.strategy !== strategy) reasons.push(`${score.campaignId} tried ${score.strategy}, not ${strategy}`);
        scores.push(score);
      } catch (error) {
        if (!(error instanceof EvidenceError)) throw error;
        // A GM reads these, and has no need of the server's folders.
        reasons.push(`${trial} cannot be scored: ${error.message.replaceAll(near("."), ".")}`);
      }
    const [a, b] = scores;
    if (a && b) reasons.push(...objections(a, b, catalogDigest));
    const campaigns = scores.map(({ campaignId }) => campaignId);
    gates.push({
      schemaVersion: "legion-exposure-evidence-v1",
      strategy,
      eligible: reasons.length === 0,
      campaigns,
      catalogDigest,
      reasons,
    });
  }
  return gates;
}

export async function narrowed(catalog: Catalog, file: string, openPacks: readonly string[]): Promise<Catalog> {
  const withheld = new Map([...catalog.strategies.keys()].map((name) => [name, ["no trials are registered for it"]]));
  for (const { strategy, eligible, reasons } of await gateRegister(file, catalog.generationId, openPacks))
    if (eligible) withheld.delete(strategy);
    else withheld.set(strategy, reasons);
  return Object.freeze({ ...catalog, withheld: frozenMap(withheld) });
}
