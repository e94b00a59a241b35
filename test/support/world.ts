import { earn } from "./play.ts";

export const create = (id, type, more = {}) => ({
  op: "create",
  id,
  type,
  name: id[0].toUpperCase() + id.slice(1),
  ...more,
});
export const secret = (sealed_id, payload, more = {}) => ({ sealed_id, scope: "world", payload, ...more });
export const clock = (progress_id, more = {}) => ({
  progress_id,
  model_type: "COUNTDOWN_DEADLINE",
  title: "Clock",
  owner_id: "world",
  ...more,
});
export const at = (elapsed_minutes, axis = "campaign") => ({ axis, elapsed_minutes });

/** Two player characters, a guard, a chest and a purse. */
export const CAMP = {
  status_patch: { location: "Camp", resources: { coin: 120 } },
  ledger_append: [earn(120)],
  world: [
    create("ila", "character", {
      attributes: { hp: 37 },
      inventory: { rope: 1, torch: 3, chalk: 2, flint: 1, bread: 4 },
    }),
    create("bram", "character", { attributes: { hp: 20 } }),
    create("guard", "npc", { attributes: { location: "Gatehouse" } }),
    create("chest", "item", { inventory: { gem: 100 } }),
  ],
};

/** Ila's player's words, ruled on by an adjudicator. */
export const ruled = (declaration) => ({ declaration, seat: "north", seat_character: "ila", ruled_by: "a model" });
