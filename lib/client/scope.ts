/** What the tables of routes have in common. */
export const OPERATOR = ["operator"] as const;
export const OWNER = [...OPERATOR, "owner"] as const;
export const GM = [...OWNER, "gm"] as const;
export const PLAYERS = [...GM, "player"] as const;
export const ROLES = [...PLAYERS, "spectator"] as const;
export const CAMPAIGN = "/v1/campaigns/{id}";
