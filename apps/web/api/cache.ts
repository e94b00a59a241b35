import { QueryCache, QueryClient } from "@tanstack/react-query";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ApiError, hasCode, isPassing } from "../../../lib/client/errors.ts";

export const SESSION = ["session"];

/** The server has said no, so asking again would not help. */
export const isRefusal = (error: unknown): error is ApiError => error instanceof ApiError && !isPassing(error);

/** A grant that has stopped working leaves the session, and its pages then say so. So do an archived campaign's. */
export function noteFailure(error: unknown): void {
  if (error instanceof ApiError && error.problem.status === 401) void cache.invalidateQueries({ queryKey: SESSION });
  if (hasCode(error, "archived"))
    void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[1] === endpoints.getCampaign.path });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noteFailure }),
  defaultOptions: {
    // A server on this machine is still there when the browser thinks that it is offline.
    queries: { networkMode: "always", retry: (count, error) => count < 3 && !isRefusal(error) },
    mutations: { networkMode: "always", onError: noteFailure },
  },
});
