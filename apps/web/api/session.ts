/** Who this browser is. The cookie is out of a script's reach, so all that is held here is the names of its grants. */
import { useQuery } from "@tanstack/react-query";
import { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Role } from "../../../lib/client/shapes.ts";
import type { Connection } from "../../../lib/client/transport.ts";
import { type Grant, SEE_AS_HEADER, SESSION_HEADER, type SignIn } from "../../../lib/client/web-endpoints.ts";
import { cache, SESSION } from "./cache.ts";
import { fetchAndWarn } from "./throttle.ts";

export interface Access {
  client: Client;
  connection: Connection;
  /** Keeps what one role has read apart from another's. */
  key: string;
}

export function accessFor(grant: Pick<Grant, "key">, seeAs?: string): Access {
  const headers = { [SESSION_HEADER]: grant.key, ...(seeAs && { [SEE_AS_HEADER]: encodeURIComponent(seeAs) }) };
  const connection = { url: location.origin, headers, retries: 2, fetch: fetchAndWarn };
  return { client: new Client(connection), connection, key: `${grant.key} ${seeAs}` };
}

const door = accessFor({ key: "none" }).client;

export const useGrants = () => useQuery({ queryKey: SESSION, queryFn: () => door.call(endpoints.getSession, {}) });

/** Narrowest first, so that the audit log names the closest role. */
export const AS_OWNER = ["owner", "operator"] as const;
export const AS_GM = ["gm", ...AS_OWNER] as const;
export const AS_ANYONE = ["player", ...AS_GM, "spectator"] as const;

/** The first of these roles that the browser holds at this table. An owner is at none until `AtCampaign` has placed them. */
export const grantAt = (grants: Grant[], id: string | null, ...roles: Role[]): Grant | undefined =>
  roles
    .flatMap((role) =>
      grants
        .filter((grant) => grant.role === role && (role === "operator" || grant.campaign === id))
        .sort((a, b) => Number(!a.character) - Number(!b.character)),
    )
    .at(0);

/** One grant for each group that the browser owns, by name. */
export const ownersIn = (grants: Grant[]): Grant[] =>
  [...new Map(grants.filter(({ group }) => group).map((grant) => [grant.group, grant])).values()].sort(byTitle);

export const byTitle = (a: Grant, b: Grant): number => `${a.title}`.localeCompare(`${b.title}`);

export async function signIn(body: SignIn): Promise<Grant> {
  const grant = await door.call(endpoints.signIn, { body });
  await cache.invalidateQueries({ queryKey: SESSION });
  return grant;
}

export async function signOut(): Promise<void> {
  await door.call(endpoints.signOut, {});
  location.replace("/");
}

export const homeOf = ({ role, campaign }: Grant): string =>
  campaign ? `/${role === "gm" ? "screen" : "table"}/${campaign}` : "/";

export function go(path: string): void {
  location.hash = path;
}
