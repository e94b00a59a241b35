/** Finds the server, and tells a hosted campaign from a package on disk. */
import { existsSync } from "node:fs";
import type { Client } from "../../lib/client/client.ts";
import { pastedToken } from "../../lib/telling/text.ts";

export interface ServerOptions {
  dataDir?: string;
}

export interface CampaignOptions extends ServerOptions {
  campaign: string;
}

export interface GroupOptions extends ServerOptions {
  group?: string;
}

/** A mistyped path counts too, so that it is reported as a missing file and not as a missing server. */
export const isPackage = (campaign: string): boolean => existsSync(campaign) || /[\\/]|\.zip$/i.test(campaign);

export async function connect({ dataDir }: ServerOptions, { retries }: { retries?: number } = {}): Promise<Client> {
  let url = process.env.TURNKEEPER_URL?.trim();
  let token = pastedToken(process.env.TURNKEEPER_TOKEN ?? "");
  if (!url || !token) {
    const local = (await import("./data-folder.ts")).localServer(dataDir);
    url ||= local.url;
    // The local operator's token is never sent to another machine.
    if (url === local.url || /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?\/?$/i.test(url ?? ""))
      token ||= local.token ?? "";
  }
  if (!url) throw new Error("no server found: start one with `turnkeeper serve`, or give --data-dir or TURNKEEPER_URL");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error(`TURNKEEPER_URL must be an address that starts with http:// or https://, not "${url}"`);
  }
  if (!token) throw new Error("no token found: set TURNKEEPER_TOKEN, or give the server's --data-dir");
  if (/[^ -~]/.test(token)) throw new Error("TURNKEEPER_TOKEN holds a character that no token has: copy it again");
  const { Client } = await import("../../lib/client/client.ts");
  return new Client({ url, token, retries, fetch: fetchAndWarn });
}

/** The client sits out a rate limit, and would only seem to hang. */
async function fetchAndWarn(request: Request): Promise<Response> {
  const response = await fetch(request);
  const seconds = Number(response.headers.get("retry-after"));
  if (response.status === 429 && seconds > 2 && seconds <= 30 && process.stderr.isTTY)
    process.stderr.write(`This token has made too many requests. It can go on in ${seconds} s.\n`);
  return response;
}

/** For the verbs that need a server, which the reference engine's users will try on a folder. */
export function connectToCampaign(options: CampaignOptions): Promise<Client> {
  const { campaign } = options;
  if (!campaign) throw new Error("--campaign is empty: `turnkeeper campaigns` lists the ids");
  // A folder may well be named after the campaign's id.
  if (isPackage(campaign) && !/^[\da-f-]{36}$/i.test(campaign)) {
    throw new Error(`--campaign must be a hosted campaign's id here: \`turnkeeper import ${campaign}\` gives it one`);
  }
  return connect(options);
}

/** An owner need not name their own group. */
export async function connectToGroup(options: GroupOptions): Promise<{ client: Client; group_id: string }> {
  const client = await connect(options);
  const { endpoints } = await import("../../lib/client/endpoints.ts");
  const group_id = options.group || (await client.call(endpoints.me, {})).group;
  if (!group_id)
    throw new Error("use an owner's token, or with the operator's give --group: `turnkeeper group list` shows the ids");
  return { client, group_id };
}
