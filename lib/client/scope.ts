/** What the tables of routes have in common. */
export const GM = ["operator", "gm"] as const;
export const CAMPAIGN = "/v1/campaigns/{id}";
