import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type * as shapes from "../../../lib/client/group-endpoints.ts";
import { lockProvider } from "../../../lib/server/group-teams.ts";
import { diagnoseProvider } from "../../../lib/server/provider-diagnosis.ts";
import type { Services } from "../../../lib/server/services.ts";
import { TRUST_MS } from "../../../lib/server/settings.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import {
  addGroup,
  changeGroup,
  deleteGroup,
  type Group,
  getGroup,
  listGroups,
  noSuchGroup,
  setProvider,
} from "../../../lib/store/groups.ts";
import { addOwner, listOwners, type Owner, revokeOwner } from "../../../lib/store/owners.ts";
import { usageOf } from "../../../lib/store/quotas.ts";
import { vendor } from "../../../lib/teams/providers/settings.ts";
import { readOutboundUrl } from "../body.ts";
import { groupOf } from "../caller.ts";
import { isUuid } from "../gate.ts";
import type { Router } from "../router.ts";

const listedView = ({ id, name, campaigns, quotas, provider }: Group & { campaigns: number }): shapes.ListedGroup => ({
  group_id: id,
  name,
  campaigns,
  quotas,
  provider: provider && { provider: provider.provider, model: provider.model, origin: provider.origin },
});

const ownerView = ({ id, name, createdAt, revokedAt }: Owner): shapes.Owner => ({
  token_id: id,
  name,
  created_at: timestamp(createdAt),
  revoked_at: revokedAt && timestamp(revokedAt),
});

export function groupRoutes(router: Router, { db: { queries }, vault, settings, groupTeams }: Services): void {
  async function view(id: string): Promise<shapes.Group> {
    const [group] = await listGroups(queries, id);
    if (!group) throw noSuchGroup();
    return { ...listedView(group), usage: await usageOf(queries, group) };
  }

  /** By the time of the answer, no process goes by what it had cached. */
  const viewOnceKnown = (id: string) => sleep(TRUST_MS).then(() => view(id));

  router.on(endpoints.listGroups, async ({ caller }) => ({
    groups: (await listGroups(queries, groupOf(caller))).map(listedView),
  }));

  router.on(endpoints.createGroup, async (call) => {
    const wanted = await call.body();
    const { groupId, token } = await queries.transaction(async (tx) => {
      const owner = await addOwner(tx, await addGroup(tx, wanted), null);
      await recordAudit(tx, call.caller, "group_created", owner, { token_id: owner.id });
      return owner;
    });
    return { ...(await view(groupId)), token };
  });

  router.on(endpoints.getGroup, (call) => view(call.param("group_id")));

  router.on(endpoints.changeGroup, async (call) => {
    const { name, quotas = {} } = await call.body();
    const setsQuotas = Object.keys(quotas).length > 0;
    if (setsQuotas && call.caller.role !== "operator")
      throw new Refusal("forbidden", "quotas: only the operator can change them.");
    if (!setsQuotas && name === undefined)
      throw new Refusal("invalid_request", "Nothing would change. Give name, quotas, or both.");
    await queries.transaction(async (tx) => {
      await changeGroup(tx, call.param("group_id"), { name, ...quotas });
      await call.audit("group_changed", { renamed: name !== undefined, ...quotas }, tx);
    });
    return viewOnceKnown(call.param("group_id"));
  });

  router.on(endpoints.deleteGroup, (call) =>
    queries.transaction(async (tx) => {
      await deleteGroup(tx, call.param("group_id"));
      await call.audit("group_deleted", {}, tx);
      return { group_id: call.param("group_id"), deleted: true as const };
    }),
  );

  router.on(endpoints.createOwner, async (call) => {
    const { name = null } = await call.body();
    return queries.transaction(async (tx) => {
      const owner = await addOwner(tx, call.param("group_id"), name);
      await call.audit("token_issued", { token_id: owner.id, role: "owner" }, tx);
      return { ...ownerView(owner), token: owner.token };
    });
  });

  router.on(endpoints.listOwners, async (call) => ({
    owners: (await listOwners(queries, call.param("group_id"))).map(ownerView),
  }));

  router.on(endpoints.revokeOwner, (call) =>
    queries.transaction(async (tx) => {
      const id = call.param("token_id");
      if (id === call.caller.tokenId)
        throw new Refusal("invalid_request", "That is the token in use. Issue another, and revoke this one with it.");
      const revoked = isUuid(id) && (await revokeOwner(tx, call.param("group_id"), id));
      if (!revoked) throw new Refusal("not_found", "This group has no owner with that token_id.");
      await call.audit("token_revoked", { token_id: id, role: "owner" }, tx);
      return ownerView(revoked);
    }),
  );

  router.on(endpoints.setProvider, async (call) => {
    const wanted = await call.body();
    const url = readOutboundUrl(wanted.url || vendor(wanted.provider)?.url || "", settings.allowedHosts);
    if (url.search || url.hash) throw new Refusal("invalid_request", "url: must not hold a query or a fragment.");
    if (/\/(chat\/completions|messages)\/*$/.test(url.pathname))
      throw new Refusal("invalid_request", "url: must end before /chat/completions or /messages, usually in /v1.");
    const provider = lockProvider(vault, wanted, url.origin + url.pathname.replace(/\/+$/, ""));
    await queries.transaction(async (tx) => {
      await setProvider(tx, call.param("group_id"), provider);
      await call.audit("provider_set", { provider: provider.provider, origin: provider.origin }, tx);
    });
    return viewOnceKnown(call.param("group_id"));
  });

  router.on(endpoints.removeProvider, async (call) => {
    await queries.transaction(async (tx) => {
      await setProvider(tx, call.param("group_id"), null);
      await call.audit("provider_removed", {}, tx);
    });
    return viewOnceKnown(call.param("group_id"));
  });

  router.on(endpoints.checkProvider, async (call) => {
    const group = await getGroup(queries, call.param("group_id"));
    return diagnoseProvider(group.provider ? (await groupTeams.forGroup(group)).host : undefined);
  });
}
