export const TEAMS_CODES = [
  "CONFIG_INVALID",
  "PROFILE_RESOURCE_MISSING",
  "PROFILE_STRUCTURED_BACKGROUND_UNSUPPORTED",
  "TEAM_PROFILE_UNKNOWN",
  "STRATEGY_PROFILE_RESULT_MISMATCH",
  "STRATEGY_PARTIAL_POLICY_CONFLICT",
  "STRATEGY_ARTIFACT_AVAILABILITY_MISMATCH",
  "STRATEGY_CONCURRENCY_LIMIT_EXCEEDED",
  "REQUEST_INVALID",
  "PROFILE_REQUIRED",
  "PROFILE_UNAVAILABLE",
  "STRATEGIES_DISABLED",
  "STRATEGY_UNAVAILABLE",
  "STRATEGY_REQUEST_INVALID",
  "STRATEGY_LIMIT_WIDENING",
  "STRATEGY_LIMIT_UNSATISFIABLE",
  "PLAN_INVALID",
  "LEGION_DURABLE_FLUSH_UNAVAILABLE",
  "LEGION_SESSION_PROJECTION_UNAVAILABLE",
  "LEGION_DURABLE_COORDINATION_UNAVAILABLE",
  "JOURNAL_INVALID",
  "PLAN_DELTA_REFUSED",
  "MAIL_REFUSED",
  "RUN_BUSY",
  "LEASE_LOST",
] as const;
export type TeamsCode = (typeof TEAMS_CODES)[number];

export interface Problem {
  code: TeamsCode;
  /** Such as `strategies.call.stages[0].member`. */
  path: string;
  cause: string;
}

export class TeamsError extends Error {
  override name = "TeamsError";

  constructor(
    readonly code: TeamsCode,
    message: string,
    readonly problems: readonly Problem[] = [],
  ) {
    super(message);
  }
}

export type Path = readonly PropertyKey[];
export type Report = (path: Path, cause: string, code?: TeamsCode) => void;

const pathText = (path: Path) =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at ? "." : ""}${String(key)}`)).join("");

/** Gathers problems, so that one reading tells the author all of them. */
export class Problems {
  readonly #found: Problem[] = [];

  constructor(
    private readonly code: TeamsCode = "CONFIG_INVALID",
    private readonly whole = "config",
  ) {}

  /** Reports below a path. */
  at(...base: Path): Report {
    return (path, cause, code = this.code) => {
      this.#found.push({ code, path: pathText([...base, ...path]) || this.whole, cause });
    };
  }

  /** One problem a line, under the code of the first. */
  error(): TeamsError {
    const lines = this.#found.map(({ path, cause }) => `${path}: ${cause}`);
    return new TeamsError(this.#found[0]?.code ?? this.code, lines.join("\n"), this.#found);
  }

  throwIfAny(): void {
    if (this.#found.length > 0) throw this.error();
  }
}
