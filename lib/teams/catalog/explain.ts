import * as z from "zod";
import type { Catalog } from "./compiled.ts";
import { LayerChange, ROOT_LAYER } from "./layers.ts";
import { KINDS, type Kind, promptKey } from "./schema.ts";

const entry = {
  name: z.string(),
  description: z.string(),
  /** The layer whose definition is in effect. */
  layer: z.string(),
  history: z.array(LayerChange.pick({ layer: true, action: true })),
};
const inactive = z.string().nullable();
const Artifact = z.object({ artifact: z.string(), contract: z.string() });

const Route = z.object({
  id: z.string(),
  provider: z.string(),
  model: z.string(),
  maxTokens: z.number().optional(),
  constraints: z
    .object({ minContextTokens: z.number().optional(), minEffectiveOutputTokens: z.number().optional() })
    .optional(),
});

const Member = z.object({
  slot: z.string(),
  profile: z.string(),
  minParticipants: z.number(),
  maxParticipants: z.number(),
  tags: z.array(z.string()),
});

const Stage = z.object({
  kind: z.string(),
  id: z.string(),
  member: z.string(),
  profile: z.string(),
  inputs: z.array(Artifact.extend({ collection: z.boolean(), optional: z.boolean() })),
  output: Artifact,
  after: z.array(z.string()),
  count: z.number(),
  minSuccess: z.number(),
});

export const CatalogExplanation = z.object({
  enableStrategies: z.boolean(),
  enableRunInBackground: z.boolean(),
  enableDurableRuns: z.boolean(),
  defaultProfile: z.string().nullable(),
  policyDigest: z.string(),
  catalogDigest: z.string(),
  generationId: z.string(),
  warnings: z.array(z.string()),
  profiles: z.array(
    z.object({
      ...entry,
      result: z.string(),
      defaultRunInBackground: z.boolean(),
      routes: z.array(Route),
      /** As `<root>/<path>`. */
      promptFiles: z.array(z.string()),
      inactive,
    }),
  ),
  teams: z.array(
    z.object({
      ...entry,
      members: z.array(Member),
      limits: z.object({ maxMembers: z.number(), maxConcurrentMembers: z.number() }),
    }),
  ),
  strategies: z.array(
    z.object({
      ...entry,
      team: z.string(),
      stages: z.array(Stage),
      completion: Artifact,
      limits: z.object({
        maxAgents: z.number(),
        maxConcurrent: z.number(),
        deadlineMs: z.number(),
        maxOutputBytes: z.number(),
      }),
      memberFailure: z.string(),
      /** Why callers may not ask for it, if the deployment wants evidence. */
      withheld: z.array(z.string()).optional(),
      inactive,
    }),
  ),
  /** The names that stay disabled, each with the last layer that did it. */
  tombstones: z.array(z.object({ kind: z.enum(KINDS), name: z.string(), layer: z.string() })),
});
export type CatalogExplanation = z.infer<typeof CatalogExplanation>;

/** The shape keeps only the fields it lists, so no text meant for a model comes through. */
export function explainCatalog(catalog: Catalog): CatalogExplanation {
  const changesTo = (kind: Kind, name: string) =>
    catalog.history.filter((change) => change.kind === kind && change.name === name);
  const origin = (kind: Kind, name: string) => {
    const history = changesTo(kind, name);
    return { layer: history.at(-1)?.layer ?? ROOT_LAYER, history };
  };
  return CatalogExplanation.parse({
    ...catalog,
    defaultProfile: catalog.defaultProfile ?? null,
    profiles: [...catalog.profiles.values()].map((profile) => ({
      ...profile,
      ...origin("profiles", profile.name),
      result: profile.result.name,
      promptFiles: catalog.config.profiles[profile.name]?.promptFiles?.map(promptKey) ?? [],
      inactive: profile.inactive ?? null,
    })),
    teams: [...catalog.teams.values()].map((team) => ({ ...team, ...origin("teams", team.name) })),
    strategies: [...catalog.strategies.values()].map((strategy) => ({
      ...strategy,
      ...origin("strategies", strategy.name),
      inactive: strategy.inactive ?? null,
      ...(catalog.withheld?.has(strategy.name) && { withheld: catalog.withheld.get(strategy.name) }),
    })),
    tombstones: catalog.history.filter(
      (change) => change.action === "tombstoned" && changesTo(change.kind, change.name).at(-1) === change,
    ),
  });
}
