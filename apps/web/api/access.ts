import { useQuery } from "@tanstack/react-query";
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

export function useRead<E extends Endpoint & { answer: z.ZodType }>(
  endpoint: E,
  input: Input<E>,
  {
    refetchInterval,
    enabled,
  }: { refetchInterval?: (data: z.output<E["answer"]> | undefined) => number | false; enabled?: boolean } = {},
) {
  const { client, key, id } = useAccess();
  return useQuery({
    queryKey: [id, endpoint.path, key, input],
    queryFn: () => client.call(endpoint, input),
    enabled,
    refetchInterval: ({ state }) => refetchInterval?.(state.data),
  });
}

/** `crypto.randomUUID` is missing on a plain-HTTP page, such as a server on the home network. */
export const newTurnId = (): string =>
  `web:${Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
