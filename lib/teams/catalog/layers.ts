import * as z from "zod";
import { KINDS, type Kind, type Layer } from "./schema.ts";

/** Stands for the document's own maps. No layer can have this id. */
export const ROOT_LAYER = "(root)";

/** One thing that a layer did to a name. */
export const LayerChange = z.object({
  layer: z.string(),
  kind: z.enum(KINDS),
  name: z.string(),
  action: z.enum(["added", "replaced", "tombstoned", "revived"]),
});
export type LayerChange = z.infer<typeof LayerChange>;

export function mergeLayers(layers: readonly Layer[]) {
  const history: LayerChange[] = [];

  function merge<T>(kind: Kind, entriesOf: (layer: Layer) => Record<string, T> | undefined): Record<string, T> {
    const live = new Map<string, T>();
    const tombstones = new Set<string>();
    for (const layer of layers) {
      for (const name of new Set(layer.disable?.[kind])) {
        live.delete(name);
        tombstones.add(name);
        history.push({ layer: layer.id, kind, name, action: "tombstoned" });
      }
      for (const [name, entry] of Object.entries(entriesOf(layer) ?? {})) {
        const action = tombstones.delete(name) ? "revived" : live.has(name) ? "replaced" : "added";
        live.set(name, entry);
        history.push({ layer: layer.id, kind, name, action });
      }
    }
    return Object.fromEntries(live);
  }

  return {
    profiles: merge("profiles", (layer) => layer.profiles),
    teams: merge("teams", (layer) => layer.teams),
    strategies: merge("strategies", (layer) => layer.strategies),
    history,
  };
}

/** Why a reference finds nothing. */
export function whyAbsent(history: readonly LayerChange[], kind: Kind, name: string): string {
  const last = history.findLast((change) => change.kind === kind && change.name === name);
  return last ? `"${name}" is disabled by layer "${last.layer}"` : `"${name}" is not among the ${kind}`;
}
