/** The way out to an address that a group chose, which must not lead into the server's own network. */
import { lookup, Resolver } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { Agent, fetch, type RequestInit, type Response } from "undici";
import { type AllowedHost, isAllowed, isPublicAddress, notPublic, objectionTo } from "./addresses.ts";

/** Nothing was sent. Whoever gave the URL may read the message. */
export class Forbidden extends Error {}

/** A name's addresses. `exempt` says that the operator has allowed it. */
export type Resolve = (hostname: string, exempt: boolean) => Promise<string[]>;

export type GuardedFetch = (
  url: string | URL,
  init?: Omit<RequestInit, "dispatcher" | "redirect">,
) => Promise<Response>;

/**
 * A stranger's name goes straight to DNS. The system's lookup runs on a few shared threads, so one dead name server
 * would hold up every other connection that the process makes.
 */
export const resolveWith =
  (dns: Pick<Resolver, "resolve4" | "resolve6">): Resolve =>
  async (hostname, exempt) => {
    if (exempt) return (await lookup(hostname, { all: true })).map(({ address }) => address);
    const answers = await Promise.allSettled([dns.resolve4(hostname), dns.resolve6(hostname)]);
    return answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  };

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export function checkedLookup(resolve: Resolve, exempt: boolean): LookupFunction {
  async function check(hostname: string) {
    const found = (await resolve(hostname, exempt)).map((address) => ({ address, family: isIP(address) }));
    const [first] = found;
    if (!first) throw Object.assign(new Error(`${hostname} has no address`), { code: "ENOTFOUND" });
    if (!exempt && !found.every(({ address }) => isPublicAddress(address))) throw new Forbidden(notPublic(hostname));
    return { first, found };
  }
  return (hostname, { all }, done) =>
    void check(hostname).then(
      ({ first, found }) => (all ? done(null, found) : done(null, first.address, first.family)),
      (error) => done(error, []),
    );
}

const inDns = resolveWith(new Resolver({ timeout: 2000, tries: 2 }));

/** Throws if the URL is refused as it stands. An IP literal is never looked up, so this is its only check. */
function isExempt(url: URL, allowed: readonly AllowedHost[]): boolean {
  const objection = objectionTo(url, allowed);
  if (objection) throw new Forbidden(objection);
  return isAllowed(url, allowed);
}

/** The guard for one who makes their own socket. */
export const guardedLookup = (url: URL, allowed: readonly AllowedHost[], resolve = inDns): LookupFunction =>
  checkedLookup(resolve, isExempt(url, allowed));

/** A fetch that reaches only public addresses and the `allowed` hosts. A redirect is handed back, never followed. */
export function guardedFetch(allowed: readonly AllowedHost[], resolve = inDns): GuardedFetch {
  // A lookup is not told the port, so the exemption is settled first, by the choice of agent.
  const agent = (exempt: boolean) => new Agent({ connect: { lookup: checkedLookup(resolve, exempt) } });
  const [open, guarded] = [agent(true), agent(false)];
  return async (target, init) => {
    const url = new URL(target);
    const dispatcher = isExempt(url, allowed) ? open : guarded;
    try {
      return await fetch(url, { ...init, redirect: "manual", dispatcher });
    } catch (error) {
      throw error instanceof Error && error.cause instanceof Forbidden ? error.cause : error;
    }
  };
}
