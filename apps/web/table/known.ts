import { useMemo } from "react";
import type { Command } from "../../../lib/campaign/commands.ts";
import { field } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { Names } from "../../../lib/telling/names.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { useAccess, useRead } from "../api/access.ts";

export const useCommand = (name: Command, query: { limit?: number; record?: string } = {}) =>
  useRead(endpoints.runCommand, { id: useAccess().id, name, query });

export function useQueue() {
  // A turn that is being ruled on moves with no event to say so.
  return useRead(
    endpoints.getQueue,
    { id: useAccess().id },
    { refetchInterval: (queue) => (queue?.turns.some(({ status }) => status !== "HELD") ? 1000 : false) },
  );
}

/** Names for ids, as the table knows them. */
export function useKnown(character?: string) {
  const { id } = useAccess();
  const world = useRead(endpoints.getWorld, { id }).data;
  const seats = useRead(endpoints.listSeats, { id }).data?.seats;
  const projects = useCommand("projects").data?.content;
  return useMemo(() => {
    const known = new Names(character);
    known.learn(world?.records ?? [], seats ?? []);
    for (const item of itemsOf(projects ?? null, "projects")) known.learnProject(item);
    const records = (world?.records ?? []).map(({ id, body }) => ({
      id,
      name: known.nameOf(id),
      type: plain(field(body, "type")),
    }));
    return Object.assign(known, { records });
  }, [world, seats, projects, character]);
}

export type Known = ReturnType<typeof useKnown>;
