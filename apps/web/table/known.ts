import { useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Command } from "../../../lib/campaign/commands.ts";
import { field, isObject, type Json } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { Names } from "../../../lib/telling/names.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { useAccess, useRead } from "../api/access.ts";
import type { Logged } from "./live.ts";

export const useCommand = (name: Command, query: { limit?: number; record?: string } = {}) =>
  useRead(endpoints.runCommand, { id: useAccess().id, name, query });

/** No event says that a campaign has been archived or brought back. */
export const useCampaign = () =>
  useRead(endpoints.getCampaign, { id: useAccess().id }, { refetchInterval: () => 15_000 });

export function useQueue() {
  // A turn that is being ruled on moves with no event to say so.
  return useRead(
    endpoints.getQueue,
    { id: useAccess().id },
    { refetchInterval: (queue) => (queue?.turns.some(({ status }) => status !== "HELD") ? 1000 : false) },
  );
}

/** Only open projects are listed, so the others that these turns mention are asked after one by one. */
function useClosedProjects(turns: Logged[], open: Json | undefined): Json[] {
  const { client, id, key } = useAccess();
  const idOf = (project: Json) => plain(field(project, "progress_id"));
  const listed = itemsOf(open ?? null, "projects").map(idOf);
  const mentioned = turns.flatMap((turn) =>
    "withheld" in turn || open === undefined ? [] : itemsOf(turn.domain_delta, "project_updates").map(idOf),
  );
  return useQueries({
    queries: [...new Set(mentioned)]
      .filter((row_id) => !listed.includes(row_id))
      .map((row_id) => ({
        // Not under the campaign's id, or every turn would have them all read again.
        queryKey: ["closed project", id, key, row_id],
        queryFn: () => client.call(endpoints.why, { id, row_id, query: { kind: "project" } }),
      })),
    combine: (results) =>
      results.flatMap(({ data }) => (data && isObject(data.body) ? [{ ...data.body, progress_id: data.id }] : [])),
  });
}

/** Names for ids, as the table knows them. */
export function useKnown(character?: string, turns: Logged[] = []) {
  const { id } = useAccess();
  const world = useRead(endpoints.getWorld, { id }).data;
  const seats = useRead(endpoints.listSeats, { id }).data?.seats;
  const projects = useCommand("projects").data?.content;
  const closed = useClosedProjects(turns, projects);
  return useMemo(() => {
    const known = new Names(character);
    known.learn(world?.records ?? [], seats ?? []);
    for (const item of [...closed, ...itemsOf(projects ?? null, "projects")]) known.learnProject(item);
    const records = (world?.records ?? []).map(({ id, body }) => ({
      id,
      name: known.nameOf(id),
      type: plain(field(body, "type")),
    }));
    return Object.assign(known, { records });
  }, [world, seats, projects, closed, character]);
}

export type Known = ReturnType<typeof useKnown>;
