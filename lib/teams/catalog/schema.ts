/** The Config Document, field by field. Rules that span entries wait until the layers are merged. */
import * as z from "zod";
import type { Frozen } from "./frozen.ts";
import { repeats } from "./parse.ts";

export const CONFIG_VERSION = 2;
export const KINDS = ["profiles", "teams", "strategies"] as const;
export type Kind = (typeof KINDS)[number];
export const BACKEND = "spawn";
export const MAX_MEMBERS = 16;
export const DEFAULT_DURABLE_POLICY = { maxStartsPerActivation: 16, maxConcurrentTasks: 4 } as const;
const MIB = 1024 * 1024;

const NAME = /^[a-z][a-z0-9-]*$/;
const NAME_RULE = "a name is a lower-case letter, then lower-case letters, digits and hyphens";
const Name = z.string().regex(NAME, NAME_RULE);
// Half of a surrogate pair has no UTF-8 form, so it could not be digested.
const Prose = z.string().refine((text) => text.isWellFormed(), "must be well-formed Unicode");
export const Text = Prose.refine((text) => text.trim() !== "", "must not be blank");
const Positive = z.int().min(1);
const Width = Positive.max(MAX_MEMBERS);

/** zod's record drops a `__proto__` key without a word, so that key is refused first. */
const byName = <T extends z.ZodType>(entry: T) =>
  z.preprocess(
    (given, context) => {
      if (typeof given === "object" && given !== null && Object.hasOwn(given, "__proto__"))
        context.addIssue({ code: "custom", path: ["__proto__"], message: NAME_RULE });
      return given;
    },
    z.record(Name, entry),
  );

const distinct =
  <T>(key: (item: T) => string) =>
  (items: T[], context: z.RefinementCtx) => {
    const keys = items.map(key);
    for (const at of repeats(keys)) context.addIssue({ code: "custom", path: [at], message: `repeats "${keys[at]}"` });
  };

function pathFault(path: string): string | undefined {
  if (path.startsWith("/") || /^[a-z]:/i.test(path)) return "must be relative";
  if (path.includes("\\")) return "must not hold a backslash";
  if (path.includes("\0")) return "must not hold NUL";
  if (path.split("/").some((part) => ["", ".", ".."].includes(part))) return 'must have no empty, "." or ".." segment';
  return undefined;
}

export const RelativePath = Prose.superRefine((path, context) => {
  const message = pathFault(path);
  if (message) context.addIssue({ code: "custom", message });
});

export const promptKey = (file: { root: string; path: string }) => `${file.root}/${file.path}`;

export const RouteSpec = z
  .strictObject({
    id: Name,
    provider: Text,
    model: Text,
    maxTokens: Positive.optional(),
    instructions: Prose.optional(),
    constraints: z
      .strictObject({ minContextTokens: Positive.optional(), minEffectiveOutputTokens: Positive.optional() })
      .prefault({}),
  })
  .refine((route) => (route.maxTokens ?? Infinity) >= (route.constraints.minEffectiveOutputTokens ?? 0), {
    path: ["maxTokens"],
    error: "is under constraints.minEffectiveOutputTokens",
  });

export const ProfileSpec = z
  .strictObject({
    description: Text,
    subagentProvider: Text.default(BACKEND),
    routes: z
      .array(RouteSpec)
      .min(1)
      .max(8)
      .superRefine(distinct((route) => route.id))
      .optional(),
    agentOptions: z
      .strictObject({ provider: Text.optional(), model: Text.optional(), maxTokens: Positive.optional() })
      .optional(),
    persona: Prose.optional(),
    toolFilter: z
      .strictObject({ allow: z.array(Text).optional(), deny: z.array(Text).optional() })
      .refine((filter) => filter.allow ?? filter.deny, "needs allow, deny or both")
      .optional(),
    maxDepth: z
      .union([z.int().min(0), z.literal("provider-managed")], 'must be a whole number or "provider-managed"')
      .default(3),
    defaultRunInBackground: z.boolean().default(true),
    result: Name.default("text"),
    promptFiles: z
      .array(z.strictObject({ root: Name, path: RelativePath }))
      .max(32)
      .superRefine(distinct(promptKey))
      .optional(),
  })
  .refine((profile) => !(profile.routes && profile.agentOptions), {
    path: ["agentOptions"],
    error: "cannot be given with routes",
  });
export type ProfileSpec = Frozen<z.infer<typeof ProfileSpec>>;

export const MemberSpec = z.strictObject({
  profile: Name,
  minParticipants: z.int().min(0).max(MAX_MEMBERS).optional(),
  maxParticipants: Width.optional(),
  tags: z.array(Text).prefault([]),
});

export const TeamSpec = z.strictObject({
  description: Text,
  members: byName(MemberSpec).refine((members) => Object.keys(members).length > 0, "needs a member"),
  limits: z.strictObject({ maxMembers: Width.optional(), maxConcurrentMembers: Width.optional() }).prefault({}),
});
export type TeamSpec = Frozen<z.infer<typeof TeamSpec>>;

const Artifact = z.strictObject({ artifact: Name, contract: Name });

const stage = {
  id: Name,
  member: Name,
  prompt: Text,
  inputs: z.array(Artifact.extend({ collection: z.boolean().optional(), optional: z.boolean().optional() })).min(1),
  output: Artifact,
  after: z.array(Name).prefault([]),
};

export const StageSpec = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("delegate"), ...stage, mode: z.enum(["foreground", "continuable"]).optional() }),
  z.strictObject({ kind: z.literal("fanout"), ...stage, count: Width, minSuccess: Width, allowDegraded: z.boolean() }),
  z.strictObject({ kind: z.literal("synthesize"), ...stage }),
]);
export type StageSpec = Frozen<z.infer<typeof StageSpec>>;

export const LimitsSpec = z.strictObject({
  maxAgents: Positive.max(32),
  maxConcurrent: Width,
  deadlineMs: Positive.max(86_400_000),
  maxOutputBytes: Positive.max(16 * MIB),
});

export const Advancement = z.enum(["continuous", "checkpoint"]);

export const StrategySpec = z.strictObject({
  description: Text,
  team: Name,
  stages: z.array(StageSpec).min(1).max(32),
  completion: Artifact,
  limits: LimitsSpec,
  memberFailure: z.enum(["fail", "allow-partial"]),
  advancement: z
    .strictObject({
      kind: z.literal("stair-step"),
      // The contract requires it. It must name a slot, but only a person plans here.
      plannerMember: Name,
      verifierMember: Name,
      advancement: Advancement.default("checkpoint"),
      maxMilestones: Positive.default(12),
      maxNoProgressMilestones: Positive.default(2),
      requireVisibleArtifact: z.boolean().default(true),
      pauseOn: z.array(Text).optional(),
    })
    .optional(),
});
export type StrategySpec = Frozen<z.infer<typeof StrategySpec>>;

const entries = {
  profiles: byName(ProfileSpec).optional(),
  teams: byName(TeamSpec).optional(),
  strategies: byName(StrategySpec).optional(),
};
const Names = z.array(Name).optional();

export const Layer = z
  .strictObject({
    id: Name,
    ...entries,
    disable: z.strictObject({ profiles: Names, teams: Names, strategies: Names }).optional(),
  })
  .superRefine((layer, context) => {
    for (const kind of KINDS)
      for (const [at, name] of (layer.disable?.[kind] ?? []).entries())
        if (Object.hasOwn(layer[kind] ?? {}, name))
          context.addIssue({
            code: "custom",
            path: ["disable", kind, at],
            message: `this layer also defines "${name}"`,
          });
  });
export type Layer = z.infer<typeof Layer>;

export const ConfigDocument = z.strictObject({
  configVersion: z.literal([1, CONFIG_VERSION], "must be 1 or 2").default(1),
  ...entries,
  catalogLayers: z
    .array(Layer)
    .max(31)
    .superRefine(distinct((layer) => layer.id))
    .prefault([]),
  defaultProfile: Name.optional(),
  guidance: Prose.optional(),
  toolName: Text.default("legion"),
  enableRunInBackground: z.boolean().default(true),
  enableStrategies: z.boolean().default(false),
  enableDurableRuns: z.boolean().default(false),
  durableRunPolicy: z
    .strictObject({
      maxStartsPerActivation: Positive.max(32).default(DEFAULT_DURABLE_POLICY.maxStartsPerActivation),
      maxConcurrentTasks: Positive.max(16).default(DEFAULT_DURABLE_POLICY.maxConcurrentTasks),
    })
    .refine((policy) => policy.maxConcurrentTasks <= policy.maxStartsPerActivation, {
      path: ["maxConcurrentTasks"],
      error: "is over maxStartsPerActivation",
    })
    .prefault({}),
  resourceRoots: byName(RelativePath)
    .superRefine((roots, context) => {
      const names = Object.keys(roots);
      for (const at of repeats(Object.values(roots)))
        context.addIssue({
          code: "custom",
          path: names.slice(at, at + 1),
          message: "repeats another root's directory",
        });
    })
    .prefault({}),
  maxResourceBytes: Positive.max(4 * MIB).default(65_536),
});
export type ConfigDocument = z.infer<typeof ConfigDocument>;

/** A document at version 2, with its layers merged into the root maps. */
export type Config = Frozen<
  Omit<ConfigDocument, "configVersion" | "catalogLayers"> &
    Required<Pick<ConfigDocument, Kind>> & { configVersion: typeof CONFIG_VERSION; catalogLayers: never[] }
>;
