/** Which models serve a campaign, and who pays for them. */
import * as z from "zod";
import type { NewProvider } from "../client/group-endpoints.ts";
import type { ServerTeams, Teams } from "../dm/teams.ts";
import { brieflyCached } from "../flow/cache.ts";
import type { Log } from "../flow/log.ts";
import { Forbidden, guardedLookup } from "../flow/outbound.ts";
import type { Queries } from "../store/database.ts";
import { type Group, groupsOf, type StoredProvider, spendTokens } from "../store/groups.ts";
import { ChildError, type ChildReply, type ChildRequest, type Host } from "../teams/ports.ts";
import { type Endpoint, vendor } from "../teams/providers/settings.ts";
import type { Metrics } from "./metrics.ts";
import { type Settings, TRUST_MS } from "./settings.ts";
import type { Vault } from "./vault.ts";

const MAX_CATALOGS = 500;
const CHARS_A_TOKEN = 4;

const Locked = z.object({ url: z.string(), key: z.string().optional() });

export function lockProvider(vault: Vault, { provider, model, key }: NewProvider, url: string): StoredProvider {
  return { provider, model, origin: new URL(url).origin, locked: vault.lock(JSON.stringify({ url, key })) };
}

export type CampaignTeams = Teams & { group: Group | null };

interface Surroundings {
  db: Queries;
  teams: ServerTeams;
  vault: Vault;
  settings: Settings;
  metrics: Metrics;
  log: Log;
}

export class GroupTeams {
  readonly #catalogs = new Map<string, Promise<Teams>>();
  readonly #findGroup;

  constructor(private readonly around: Surroundings) {
    this.#findGroup = brieflyCached(TRUST_MS, async (ids) => {
      const groups = await groupsOf(around.db, ids);
      return new Map(ids.map((id) => [id, groups.get(id) ?? null]));
    });
  }

  async forCampaign(campaignId: string): Promise<CampaignTeams> {
    const group = (await this.#findGroup(campaignId)) ?? null;
    return { ...(await this.forGroup(group)), group };
  }

  async forGroup(group: Group | null): Promise<Teams> {
    const { catalog, host } = group?.provider ? await this.#servedBy(group.provider) : this.around.teams;
    return { catalog, host: this.#metered(host, group) };
  }

  #servedBy(own: StoredProvider): Promise<Teams> {
    const known = this.#catalogs.get(own.locked);
    if (known) return known;
    if (this.#catalogs.size === MAX_CATALOGS) this.#catalogs.clear();
    const { provider, model, locked } = own;
    const made = this.around.teams.servedBy({
      providers: new Map([[provider, {}]]),
      defaultRoute: { provider, model },
      endpoint: () => this.#endpoint(own),
    });
    this.#catalogs.set(locked, made);
    made.catch(() => this.#catalogs.delete(locked));
    return made;
  }

  /** Guarded at every call, since the operator can take a host off the list after a group has named it. */
  #endpoint({ provider, locked }: StoredProvider): Endpoint {
    const { vault, settings } = this.around;
    try {
      const { url, key } = Locked.parse(JSON.parse(vault.open(locked)));
      const lookup = guardedLookup(new URL(url), settings.allowedHosts);
      return { kind: vendor(provider)?.kind ?? "openai", url, key, lookup };
    } catch (error) {
      throw error instanceof Forbidden
        ? new ChildError("no_route", error.message)
        : new ChildError(
            "credential",
            "The group's provider key was locked with another TURNKEEPER_SECRET_KEY. The operator can put that back, or the owner can set the provider again.",
          );
    }
  }

  #metered(host: Host, group: Group | null): Host {
    const { db, metrics, log } = this.around;
    const payer = group?.provider ? "group" : "server";
    const count = async (request: ChildRequest, end: ChildReply | ChildError) => {
      const { input, output } = tokensOf(request, end);
      metrics.modelCalls.inc({ payer, result: end instanceof ChildError ? end.fault : "answered" });
      metrics.modelTokens.inc({ payer, direction: "input" }, input);
      metrics.modelTokens.inc({ payer, direction: "output" }, output);
      if (group && payer === "server") await spendTokens(db, group.id, input + output);
    };
    return {
      ...host,
      async start(request) {
        const child = await host.start(request);
        child.result
          .catch((error) => (error instanceof ChildError ? error : new ChildError("outage", "The call failed.")))
          .then((end) => count(request, end))
          .catch((error) => log.warn({ err: error, group: group?.id }, "could not count a call's tokens"));
        return child;
      },
    };
  }
}

/** A call that is cut short is billed though no count comes back, so withdrawing turns must not make them free. */
function tokensOf({ system, prompt }: ChildRequest, end: ChildReply | ChildError): { input: number; output: number } {
  const guess = (text: string) => Math.ceil(text.length / CHARS_A_TOKEN);
  const sane = (told: number | null | undefined) =>
    typeof told === "number" && told >= 0 ? Math.ceil(told) : undefined;
  const failed = end instanceof ChildError;
  const usage = failed ? end.details.usage : end.usage;
  const billed = !failed || usage !== undefined || end.fault === "aborted";
  return {
    input: sane(usage?.inputTokens) ?? (billed ? guess(system + prompt.stable + prompt.rest) : 0),
    output: sane(usage?.outputTokens) ?? (failed ? 0 : guess(end.text)),
  };
}
