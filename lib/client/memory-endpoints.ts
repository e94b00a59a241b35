import * as z from "zod";
import type { Endpoint } from "./endpoints.ts";
import { ROLES } from "./scope.ts";

const Words = z
  .string()
  .min(1, "must not be empty")
  .max(64 * 1024);

const Passages = z.array(z.object({ source: z.string(), text: z.string(), sealed: z.boolean() }));

/** Looking things up. Each answers for the caller's audience, and none moves the head. */
export const memoryEndpoints = {
  search: {
    method: "GET",
    path: "/v1/campaigns/{id}/search",
    summary: "Find passages in the books and the history, best first",
    access: ROLES,
    secrets: true,
    query: z.object({ q: Words, limit: z.coerce.number().int().min(1).max(50).default(10) }),
    answer: z.object({ passages: Passages }),
  },
  ask: {
    method: "POST",
    path: "/v1/campaigns/{id}/ask",
    summary: "Answer an out-of-character question from the record, with sources",
    access: ROLES,
    secrets: true,
    body: z.strictObject({ question: Words }),
    answer: z.object({ answer: z.string(), sources: Passages, state_head: z.string() }),
  },
  getStory: {
    method: "GET",
    path: "/v1/campaigns/{id}/story",
    summary: "Read the Story So Far",
    access: ROLES,
    secrets: true,
    answer: z.object({ text: z.string() }),
  },
} as const satisfies Record<string, Endpoint>;
