import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import type * as z from "zod";
import type { Input } from "../../../lib/client/client.ts";
import type { Endpoint } from "../../../lib/client/endpoints.ts";
import type { Access } from "./session.ts";

/** `id` is the campaign's, and empty on a page that is no campaign's. */
export const AccessContext = createContext<(Access & { id: string }) | undefined>(undefined);

export function useAccess(): Access & { id: string } {
  const access = useContext(AccessContext);
  if (!access) throw new Error("this part of the page is outside any AccessContext");
  return access;
}

interface ReadOptions<T> {
  refetchInterval?: (data: T | undefined) => number | false;
  enabled?: boolean;
  /** The last page stays until the next has come, and so the keyboard keeps its place. */
  paged?: boolean;
}

export function useRead<E extends Endpoint & { answer: z.ZodType }>(
  endpoint: E,
  input: Input<E>,
  { refetchInterval, enabled, paged }: ReadOptions<z.output<E["answer"]>> = {},
) {
  const { client, key, id } = useAccess();
  return useQuery({
    queryKey: [id, endpoint.path, key, input],
    // A read that a newer one has replaced must not sit out a 429 and then be sent as well.
    queryFn: ({ signal }) => client.call(endpoint, { ...input, signal }),
    enabled,
    placeholderData: paged ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => refetchInterval?.(state.data),
  });
}

/** `crypto.randomUUID` is missing on a plain-HTTP page, such as a server on the home network. */
export const newTurnId = (): string =>
  `web:${Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
