/** A tool is a few calls to the public API, as its caller. It has no rules of its own. */
import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Json, Writable } from "../../../lib/campaign/json.ts";
import { readShape } from "../../../lib/campaign/shapes.ts";
import type { Client } from "../../../lib/client/client.ts";
import type { Endpoint } from "../../../lib/client/endpoints.ts";
import type { Role } from "../../../lib/client/shapes.ts";

/** The campaign, and how many seconds to wait for a job. It is spread into each call. */
export interface At {
  id: string;
  wait: number;
}

export interface Tool {
  name: string;
  description: string;
  /** A role is offered the tool only if it may call all of these. */
  uses: Endpoint[];
  /** The arguments, as the model is shown them. */
  input: z.ZodObject;
  annotations: ToolAnnotations;
  /** It is about no one campaign, so a token that belongs to one has no use for it. */
  acrossCampaigns?: true;
  /** A string is shown as it is, and anything else as JSON. */
  run(given: Json, api: Client, at: At): Promise<Writable>;
}

export const READS = { readOnlyHint: true, openWorldHint: false };
/** History only grows, so nothing is destroyed. */
export const ADDS = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false };
export const ADDS_ONCE = { ...ADDS, idempotentHint: true };

/** A tool whose arguments are checked against its `input` before it runs. */
export function tool<Args>(
  spec: Omit<Tool, "run"> & { input: z.ZodType<Args>; run(args: Args, api: Client, at: At): Promise<Writable> },
): Tool {
  return { ...spec, run: (given, api, at) => spec.run(readShape<Args>(spec.input, given), api, at) };
}

export const mayUse = (role: Role, { uses, acrossCampaigns }: Tool): boolean =>
  uses.every(({ access }) => access === "anyone" || access.includes(role)) &&
  (!acrossCampaigns || role === "operator" || role === "owner");
