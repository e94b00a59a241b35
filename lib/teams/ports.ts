/** What a Host gives to teams. It owns providers, credentials and each child's life; this folder owns only the plan. */

export type Usage = { inputTokens: number | null; outputTokens: number | null };

/** A point observation. What it leaves out is unknown, and passes. */
export interface ProviderFacts {
  contextTokens?: number;
  maxOutputTokens?: number;
  /** If given, any other model is refused. */
  models?: readonly string[];
}

export interface HostFacts {
  /** The providers that are set up, by name. */
  providers: ReadonlyMap<string, ProviderFacts>;
  /** Serves a Profile that names no provider or model of its own. */
  defaultRoute?: { provider: string; model: string };
}

export interface ChildRequest {
  provider: string;
  model: string;
  maxTokens?: number;
  system: string;
  /** The prompt is `stable` and then `rest`. A provider may cache up to the end of `stable`. */
  prompt: { stable: string; rest: string };
  /** For a structured result: a JSON Schema that strict providers accept. */
  schema?: { name: string; json: Record<string, unknown> };
  /** Hears the answer as it comes, without the model's reasoning. */
  onText?(text: string): void;
}

export interface ChildReply {
  /** The whole answer, without reasoning. For a structured result it is the JSON text, without any fence. */
  text: string;
  usage: Usage;
}

/** One model call. */
export interface Child {
  /** Rejects with a ChildError. */
  result: Promise<ChildReply>;
  /** Aborts the call if it is still open, and resolves once it is closed. */
  dispose(): Promise<void>;
}

export interface Host extends HostFacts {
  start(request: ChildRequest): Promise<Child>;
}

export const CHILD_FAULTS = [
  "outage",
  "rate_limit",
  "quota",
  "credential",
  "bad_request",
  "refused",
  "truncated",
  "empty",
  "malformed",
  "no_route",
  "cleanup",
  "aborted",
] as const;
export type ChildFault = (typeof CHILD_FAULTS)[number];

/** The message is in plain words, and never holds a key. */
export class ChildError extends Error {
  constructor(
    readonly fault: ChildFault,
    message: string,
    readonly details: { retryAfterMs?: number; usage?: Usage } = {},
  ) {
    super(message);
  }
}
