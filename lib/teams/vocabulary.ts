/** The frozen vocabulary, read off the schemas that enforce it. It is published as docs/teams-vocabulary.json. */
import type * as z from "zod";
import {
  CONFIG_VERSION,
  ConfigDocument,
  Layer,
  LimitsSpec,
  MemberSpec,
  ProfileSpec,
  RouteSpec,
  StageSpec,
  StrategySpec,
  TeamSpec,
} from "./catalog/schema.ts";
import { BUILT_IN_CONTRACTS, FindingsV1, OBJECTIVE_CONTRACT, PLAN_DELTA_CONTRACT, ReviewV1 } from "./contracts.ts";
import { TEAMS_CODES } from "./error.ts";
import { EVENT_TYPES } from "./journal/events.ts";
import { DELTA_REFUSALS } from "./journal/plan-delta.ts";
import { PROJECTION } from "./journal/projection.ts";
import { ControlRequest, Execution, ProfileRequest, StrategyRequest } from "./request.ts";
import { FAILURE_CODES, OUTCOME_KINDS } from "./run/outcome.ts";

/** A field that may be left out ends in `?`. */
const fields = ({ shape }: { shape: Record<string, z.ZodType> }) =>
  Object.entries(shape).map(([name, field]) => (field.safeParse(undefined).success ? `${name}?` : name));

const contracts = BUILT_IN_CONTRACTS.map(({ name }) => name);

export const VOCABULARY = {
  configVersion: CONFIG_VERSION,
  fields: {
    config: fields(ConfigDocument),
    layer: fields(Layer),
    profile: fields(ProfileSpec),
    route: fields(RouteSpec),
    team: fields(TeamSpec),
    member: fields(MemberSpec),
    strategy: fields(StrategySpec),
  },
  stageKinds: Object.fromEntries(StageSpec.options.map((stage) => [stage.shape.kind.value, fields(stage)])),
  limits: Object.fromEntries(
    Object.entries(LimitsSpec.shape).map(([name, limit]) => [name, { min: limit.minValue, max: limit.maxValue }]),
  ),
  requestFields: {
    profile: fields(ProfileRequest),
    strategy: fields(StrategyRequest),
    execution: fields(Execution),
    run: fields(ControlRequest),
  },
  resultContracts: [...contracts, PLAN_DELTA_CONTRACT],
  artifactContracts: [OBJECTIVE_CONTRACT, ...contracts],
  resultFields: { "findings-v1": fields(FindingsV1), "review-v1": fields(ReviewV1) },
  outcomeKinds: OUTCOME_KINDS,
  failureCodes: FAILURE_CODES,
  journal: { eventTypes: EVENT_TYPES, projection: PROJECTION, planDeltaRefusals: DELTA_REFUSALS },
  errorCodes: TEAMS_CODES,
};
