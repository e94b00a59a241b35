/** The web app's files, its sessions, and the operator's console. */
import * as z from "zod";
import { Name } from "../campaign/shapes.ts";
import type { Endpoint } from "./endpoints.ts";
import { Campaign, Me } from "./shapes.ts";

const OPERATOR = ["operator"] as const;

/** It names a grant, and since no other site's page can send it, it also shows that the request is our own page's. */
export const SESSION_HEADER = "turnkeeper-session";
/** With it a GM reads as one seat does, or with `*` as a spectator, and can change nothing. */
export const SEE_AS_HEADER = "turnkeeper-see-as";

export const Grant = Me.extend({
  key: z.string().describe("Send it as the header Turnkeeper-Session."),
  title: z.string().nullable(),
});
export type Grant = z.infer<typeof Grant>;

const Session = z.object({ grants: z.array(Grant) });
const Code = Name.max(500);

const SignIn = z.union([
  z.strictObject({ invite: Code, name: z.string().trim().min(1).max(200).optional() }),
  z.strictObject({ link: Code }),
  z.strictObject({ token: Code }),
]);
export type SignIn = z.infer<typeof SignIn>;

export const Group = z.object({ group_id: z.string(), name: z.string(), campaigns: z.number() });

const OfCampaign = z.object({ campaign: z.string(), title: z.string() });

const Overview = z.object({
  worker: z.boolean(),
  waiting: z.number(),
  oldest_seconds: z.number().nullable(),
  held: z.number(),
  lines: z
    .array(OfCampaign.extend({ waiting: z.number(), oldest_seconds: z.number() }))
    .describe("The 20 that have waited longest."),
  failed_turns: z
    .array(OfCampaign.extend({ turn_id: z.string(), cause: z.string(), accepted_at: z.string() }))
    .describe("The latest 20."),
  failed_deliveries: z.array(
    OfCampaign.extend({
      outlet_id: z.string(),
      kind: z.string(),
      error: z.string(),
      failures: z.number(),
      stopped: z.boolean(),
    }),
  ),
});

export const webEndpoints = {
  webApp: { method: "GET", path: "/", summary: "The web app", access: "anyone", answer: "text/html" },
  webAsset: {
    method: "GET",
    path: "/assets/{file}",
    summary: "Its scripts, styles and fonts",
    access: "anyone",
    answer: "*/*",
  },
  getSession: {
    method: "GET",
    path: "/v1/session",
    summary: "List the roles that this browser is signed in with",
    access: "anyone",
    answer: Session,
  },
  signIn: {
    method: "POST",
    path: "/v1/session",
    summary:
      "Add a role to this browser's cookie, from an invite, a sign-in link or a token. It needs a Turnkeeper-Session header",
    access: "anyone",
    body: SignIn,
    answer: Grant,
    status: 201,
  },
  signOut: {
    method: "DELETE",
    path: "/v1/session",
    summary: "Sign this browser out of every role",
    access: "anyone",
    answer: Session,
  },
  createSignInLink: {
    method: "POST",
    path: "/v1/session/links",
    summary: "Get a link that signs a browser in as this token, once, within the hour",
    access: ["operator", "gm", "player"],
    answer: z.object({ url: z.string() }),
    status: 201,
  },
  getOverview: {
    method: "GET",
    path: "/v1/overview",
    summary: "See what waits and what has failed, across campaigns",
    access: OPERATOR,
    answer: Overview,
  },
  listGroups: {
    method: "GET",
    path: "/v1/groups",
    summary: "List groups",
    access: OPERATOR,
    answer: z.object({ groups: z.array(Group) }),
  },
  createGroup: {
    method: "POST",
    path: "/v1/groups",
    summary: "Make a group, to keep campaigns under",
    access: OPERATOR,
    body: z.strictObject({ name: Name.max(200) }),
    answer: Group,
    status: 201,
  },
  moveCampaign: {
    method: "PUT",
    path: "/v1/campaigns/{id}/group",
    summary: "Put a campaign in a group, or in none",
    access: OPERATOR,
    body: z.strictObject({ group: z.uuid().nullable() }),
    answer: Campaign,
  },
} as const satisfies Record<string, Endpoint>;
