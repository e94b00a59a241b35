/** A catalog after its layers are merged and its references checked. */
import type * as z from "zod";
import type { LayerChange } from "./layers.ts";
import type { Config, StrategySpec } from "./schema.ts";

export interface ResultContract {
  name: string;
  /** Undefined for `text`. It has no free-form object and no optional key, so strict providers accept it. */
  shape: z.ZodType | undefined;
}

export interface Route {
  id: string;
  provider: string;
  model: string;
  maxTokens?: number;
  instructions?: string;
  constraints?: { minContextTokens?: number; minEffectiveOutputTokens?: number };
}

export interface Profile {
  name: string;
  description: string;
  /** Its own, or the one that `agentOptions` and the Host's default route make. */
  routes: readonly Route[];
  /** The persona and then the prompt files, as they were at load. A route's instructions follow. */
  system: readonly string[];
  result: ResultContract;
  defaultRunInBackground: boolean;
  /** Why it cannot run, if it cannot. */
  inactive: string | undefined;
}

export interface Member {
  slot: string;
  profile: string;
  minParticipants: number;
  maxParticipants: number;
  tags: readonly string[];
}

export interface Team {
  name: string;
  description: string;
  members: readonly Member[];
  limits: { maxMembers: number; maxConcurrentMembers: number };
}

export interface Limits {
  maxAgents: number;
  maxConcurrent: number;
  deadlineMs: number;
  maxOutputBytes: number;
}

export interface Stage {
  kind: "delegate" | "fanout" | "synthesize";
  id: string;
  member: string;
  profile: string;
  prompt: string;
  inputs: readonly { artifact: string; contract: string; collection: boolean; optional: boolean }[];
  output: { artifact: string; contract: string };
  after: readonly string[];
  /** Both are 1 for anything but a fanout. */
  count: number;
  minSuccess: number;
}

export interface Strategy {
  name: string;
  description: string;
  team: string;
  stages: readonly Stage[];
  completion: { artifact: string; contract: string };
  /** With `maxConcurrent` clamped. */
  limits: Limits;
  memberFailure: "fail" | "allow-partial";
  advancement: StrategySpec["advancement"];
  inactive: string | undefined;
}

export interface Catalog {
  enableStrategies: boolean;
  enableRunInBackground: boolean;
  enableDurableRuns: boolean;
  defaultProfile: string | undefined;
  profiles: ReadonlyMap<string, Profile>;
  teams: ReadonlyMap<string, Team>;
  strategies: ReadonlyMap<string, Strategy>;
  /** Strategies that the deployment keeps from callers, and why. It is no part of the generation. */
  withheld?: ReadonlyMap<string, readonly string[]>;
  /** What it was compiled from, and what each layer did to make that. */
  config: Config;
  history: readonly LayerChange[];
  warnings: readonly string[];
  policyDigest: string;
  catalogDigest: string;
  generationId: string;
}

/** What a Plan binds. Only the compiler makes a Plan, and only `openPlan` reads one. */
export interface PlanBody {
  planDigest: string;
  generationId: string;
  strategy: Strategy;
  objective: string;
  limits: Limits;
}
