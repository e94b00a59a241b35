/** `turnkeeper/teams`: the ports, and the logic that needs nothing but them. It imports no database, queue or provider. */
export { compileCatalog } from "./catalog/compile.ts";
export type { Catalog, Limits, Profile, ResultContract, Stage, Strategy, Team } from "./catalog/compiled.ts";
export { loadConfig } from "./catalog/config.ts";
export { activate } from "./durable/activation.ts";
export { type Control, control, createRun, sendNote } from "./durable/control.ts";
export * from "./durable/ports.ts";
export { TeamsError } from "./error.ts";
export { appendFault } from "./journal/append.ts";
export { EVENT_TYPES, type JournalEvent, RunEvent } from "./journal/events.ts";
export type { Graph } from "./journal/graph.ts";
export { type Inspection, inspect } from "./journal/inspect.ts";
export { type Bounds, judgeDelta, PlanDelta } from "./journal/plan-delta.ts";
export { checkpointOf, EMPTY, fold, PROJECTION, type Projection, restore, stateOf } from "./journal/projection.ts";
export { replay } from "./journal/replay.ts";
export { compilePlan, type Plan } from "./plan.ts";
export * from "./ports.ts";
export { type ChildRecord, newRunId, type Outcome } from "./run/outcome.ts";
export { runPlan } from "./run/run.ts";
