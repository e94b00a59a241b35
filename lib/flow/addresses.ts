/** Which addresses the server may call on a group's behalf. Nothing here touches the network. */
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** A host that the operator exempts, on one port or on all. */
export interface AllowedHost {
  hostname: string;
  port: number | undefined;
}

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";
  // An IPv6-only network reaches all of IPv4 this way, so the address inside decides.
  if (address.match(NAT64)) return new ipaddr.IPv4(address.toByteArray().slice(12)).range() === "unicast";
  // "unicast" is only what ipaddr.js has no other name for, which takes in the unassigned ranges.
  return address.match(GLOBAL_UNICAST) && address.range() === "unicast";
}

/** `URL` has already respelled the likes of `0x7f.1` and `2130706433`. */
const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.+$/g, "");

/** Reads `host` or `host:port`, with an IPv6 address in brackets. */
export function readAllowedHost(entry: string): AllowedHost | undefined {
  const [, host, port] = entry.match(/^(\[[\da-f:.]+\]|[^\s:/\\?#@*]+)(?::(\d+))?$/i) ?? [];
  if (!host || !URL.canParse(`http://${entry}`)) return undefined;
  return { hostname: hostOf(new URL(`http://${host}`)), port: port === undefined ? undefined : Number(port) };
}

export function isAllowed(url: URL, allowed: readonly AllowedHost[]): boolean {
  const wanted = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return allowed.some(({ hostname, port = wanted }) => hostname === hostOf(url) && port === wanted);
}

export const notPublic = (host: string): string =>
  `${host} is not a public address. Use one that is, or ask the operator to add it to TURNKEEPER_ALLOWED_HOSTS.`;

/** What can be held against a URL before its name is resolved. It never repeats the path, which can be a credential. */
export function objectionTo(url: URL, allowed: readonly AllowedHost[]): string | undefined {
  if (url.protocol !== "http:" && url.protocol !== "https:") return "The URL must start with https:// or http://.";
  if (url.username || url.password) return "The URL holds a user name or a password. Leave them out.";
  if (isAllowed(url, allowed)) return undefined;
  const host = hostOf(url);
  return (isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost$/.test(host)) ? notPublic(url.hostname) : undefined;
}

/** What counts as one client. Whoever has one IPv6 address has its whole /64. Some proxies add a port. */
export function networkOf(client: string): string {
  const text = client.replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3");
  if (!isIP(text) || !ipaddr.isValid(text)) return "unknown";
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv4 ? address.toString() : address.parts.slice(0, 4).join(":");
}
