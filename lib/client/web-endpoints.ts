/** The web app's files, and its sessions. */
import * as z from "zod";
import { Name } from "../campaign/shapes.ts";
import type { Endpoint } from "./endpoints.ts";
import { PLAYERS } from "./scope.ts";
import { Me } from "./shapes.ts";

/** It names a grant, and since no other site's page can send it, it also shows that the request is our own page's. */
export const SESSION_HEADER = "turnkeeper-session";
/** With it a GM reads as one seat does, or with `*` as a spectator, and can change nothing. */
export const SEE_AS_HEADER = "turnkeeper-see-as";

export const Grant = Me.extend({
  key: z.string().describe("Send it as the header Turnkeeper-Session."),
  title: z.string().nullable().describe("The campaign's, or for an owner the group's name."),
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
    access: PLAYERS,
    answer: z.object({ url: z.string() }),
    status: 201,
  },
} as const satisfies Record<string, Endpoint>;
