/** Groups: their owners, quotas and providers, and what an owner does with a campaign as a whole. */
import * as z from "zod";
import { ProviderDiagnosis } from "./doctor-endpoints.ts";
import type { Endpoint } from "./endpoints.ts";
import { CAMPAIGN, OPERATOR, OWNER } from "./scope.ts";
import { Campaign, Label } from "./shapes.ts";

const GROUP = "/v1/groups/{group_id}";

const MEASURES = {
  campaigns: "Campaigns that are not archived.",
  storage_bytes: "The logs, files, Team Runs and uncommitted turns of all its campaigns.",
  daily_tokens: "Model tokens on the server's own providers, since midnight UTC.",
  access_tokens: "Tokens of GMs, players, spectators and bots' users that have not been revoked.",
};

const measured = <T extends z.ZodType>(figure: T) =>
  z.strictObject({
    campaigns: figure.describe(MEASURES.campaigns),
    storage_bytes: figure.describe(MEASURES.storage_bytes),
    daily_tokens: figure.describe(MEASURES.daily_tokens),
    access_tokens: figure.describe(MEASURES.access_tokens),
  });

const Quotas = measured(z.int().min(0).nullable()).describe("Null is no limit.");
export type Quotas = z.infer<typeof Quotas>;

const Usage = measured(z.number());
export type Usage = z.infer<typeof Usage>;

export const PROVIDER_NAMES = ["openai", "anthropic", "openrouter", "compatible"] as const;

const NewProvider = z
  .strictObject({
    provider: z.enum(PROVIDER_NAMES).describe("`compatible` is any server that speaks as OpenAI does."),
    model: z
      .string()
      .trim()
      .regex(/^[!-~]+$/, "must be the model's name, with no spaces")
      .max(200),
    key: z
      .string()
      .trim()
      .regex(/^[!-~]+$/, "must be the key alone, with no spaces")
      .max(2000)
      .optional(),
    url: z.string().trim().max(2000).optional().describe("In place of the provider's own address, up to its `/v1`."),
  })
  .refine(({ provider, url }) => url || provider !== "compatible", { path: ["url"], error: "is required" })
  .refine(({ key, url }) => key || url, { path: ["key"], error: "is required" });
export type NewProvider = z.infer<typeof NewProvider>;

export const Provider = z.object({
  provider: z.enum(PROVIDER_NAMES),
  model: z.string(),
  origin: z.string().describe("The key and the rest of the address are never shown."),
});

const GroupName = Label.regex(/\S/, "must not be blank");

const ListedGroup = z.object({
  group_id: z.string(),
  name: z.string(),
  campaigns: z.number().describe("Archived ones too."),
  quotas: Quotas,
  provider: Provider.nullable(),
});
export type ListedGroup = z.infer<typeof ListedGroup>;

const Group = ListedGroup.extend({ usage: Usage });
export type Group = z.infer<typeof Group>;

const Owner = z.object({
  token_id: z.string(),
  name: z.string().nullable(),
  created_at: z.string(),
  revoked_at: z.string().nullable(),
});
export type Owner = z.infer<typeof Owner>;

const Secret = z.string().describe("An owner's token. Shown this once; only its hash is kept.");

export const groupEndpoints = {
  listGroups: {
    method: "GET",
    path: "/v1/groups",
    summary: "List groups. An owner sees their own",
    access: OWNER,
    answer: z.object({ groups: z.array(ListedGroup) }),
  },
  createGroup: {
    method: "POST",
    path: "/v1/groups",
    summary: "Make a group, with a token for its owner",
    access: OPERATOR,
    body: z.strictObject({ name: GroupName, quotas: Quotas.partial().optional() }),
    answer: Group.extend({ token: Secret }),
    status: 201,
  },
  getGroup: {
    method: "GET",
    path: GROUP,
    summary: "Read a group, with what it has used of its quotas",
    access: OWNER,
    answer: Group,
  },
  changeGroup: {
    method: "PATCH",
    path: GROUP,
    summary: "Rename a group, or as the operator, change its quotas",
    access: OWNER,
    body: z.strictObject({ name: GroupName.optional(), quotas: Quotas.partial().optional() }),
    answer: Group,
  },
  deleteGroup: {
    method: "DELETE",
    path: GROUP,
    summary: "Delete a group that has no campaigns, with its owners and its provider's key",
    access: OPERATOR,
    answer: z.object({ group_id: z.string(), deleted: z.literal(true) }),
  },
  createOwner: {
    method: "POST",
    path: `${GROUP}/owners`,
    summary: "Issue another owner's token",
    access: OWNER,
    body: z.strictObject({ name: Label.nullish() }),
    answer: Owner.extend({ token: Secret }),
    status: 201,
  },
  listOwners: {
    method: "GET",
    path: `${GROUP}/owners`,
    summary: "List owners' tokens",
    access: OWNER,
    answer: z.object({ owners: z.array(Owner) }),
  },
  revokeOwner: {
    method: "DELETE",
    path: `${GROUP}/owners/{token_id}`,
    summary: "Revoke an owner's token, other than the one in use",
    access: OWNER,
    answer: Owner,
  },
  setProvider: {
    method: "PUT",
    path: `${GROUP}/provider`,
    summary: "Have the group's own model and key serve all its campaigns",
    access: OWNER,
    body: NewProvider,
    answer: Group,
  },
  removeProvider: {
    method: "DELETE",
    path: `${GROUP}/provider`,
    summary: "Forget the group's key, and go back to the server's models",
    access: OWNER,
    answer: Group,
  },
  checkProvider: {
    method: "POST",
    path: `${GROUP}/provider/check`,
    summary: "Make one tiny call to the group's own model, if it has one",
    access: OWNER,
    answer: ProviderDiagnosis,
  },
  moveCampaign: {
    method: "PUT",
    path: `${CAMPAIGN}/group`,
    summary: "Put a campaign in a group, or in none",
    access: OPERATOR,
    body: z.strictObject({ group: z.uuid().nullable() }),
    answer: Campaign,
  },
  archiveCampaign: {
    method: "PUT",
    path: `${CAMPAIGN}/archive`,
    summary: "Stop all play in a campaign. It can still be read, verified, exported and forked",
    access: OWNER,
    answer: Campaign,
  },
  unarchiveCampaign: {
    method: "DELETE",
    path: `${CAMPAIGN}/archive`,
    summary: "Bring an archived campaign back into play",
    access: OWNER,
    answer: Campaign,
  },
} as const satisfies Record<string, Endpoint>;
