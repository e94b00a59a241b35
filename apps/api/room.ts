import { Refusal } from "../../lib/campaign/refusal.ts";
import { brieflyCached } from "../../lib/flow/cache.ts";
import type { Standing } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { type Group, getGroup } from "../../lib/store/groups.ts";
import { storageFull, storageLeft } from "../../lib/store/quotas.ts";

const REMEASURE_MS = 1000;

export const archived = (): Refusal =>
  new Refusal("archived", "This campaign is archived, so it can be read but not played. Its owner can bring it back.");

/** Says whether a campaign can take more. A group is measured once a second at most, so it can pass its quota by a little. */
export class Room {
  readonly #measure: (groupId: string) => Promise<{ group: Group; left: number } | undefined>;

  constructor(db: Queries) {
    this.#measure = brieflyCached(REMEASURE_MS, async (ids) => {
      const measure = async (id: string) => {
        const group = await getGroup(db, id);
        return [id, { group, left: await storageLeft(db, group) }] as const;
      };
      return new Map(await Promise.all([...new Set(ids)].map(measure)));
    });
  }

  async objection(standing: Standing, bytes = 1): Promise<Refusal | undefined> {
    if (standing.archived) return archived();
    const measured = standing.groupId === null ? undefined : await this.#measure(standing.groupId);
    return measured && measured.left < bytes ? storageFull(measured.group) : undefined;
  }
}
