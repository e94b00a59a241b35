import { Button, NavLink } from "@mantine/core";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Group } from "../../../lib/client/group-endpoints.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AccessContext, useRead } from "../api/access.ts";
import { accessFor, grantAt, ownersIn } from "../api/session.ts";
import { AuditLog } from "../kit/audit-log.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { NotYours, Page } from "../kit/page.tsx";
import { Tabbed } from "../kit/tabbed.tsx";
import { Campaigns } from "./campaigns.tsx";
import { Import } from "./import.tsx";
import { Owners } from "./owners.tsx";
import { OwnProvider } from "./provider.tsx";
import { GroupSettings } from "./settings.tsx";
import { Usage } from "./usage.tsx";

interface GroupPageProps {
  grants: Grant[];
  id: string;
  tab: string | undefined;
}

function tabsOf(group: Group, isOperator: boolean) {
  const id = group.group_id;
  const campaigns = (
    <>
      <Usage group={group} />
      {!isOperator && (
        <Button component="a" href="#/" w="fit-content">
          Start a campaign
        </Button>
      )}
      <Campaigns group={id} />
      <Import group={id} />
    </>
  );
  return [
    { path: "campaigns", label: "Campaigns", panel: campaigns, keep: true },
    { path: "owners", label: "Owners", panel: <Owners group_id={id} />, keep: true },
    { path: "provider", label: "Provider", panel: <OwnProvider group={group} /> },
    { path: "audit", label: "Audit log", panel: <AuditLog group={id} /> },
    { path: "settings", label: "Settings", panel: <GroupSettings group={group} isOperator={isOperator} /> },
  ];
}

function Panels({ grants, id, tab = "campaigns", isOperator }: GroupPageProps & { isOperator: boolean }) {
  const query = useRead(endpoints.getGroup, { group_id: id });
  const onward = isOperator && <NavLink href="#/console/groups" label="Operator's console" />;
  return (
    <Page title={query.data?.name ?? "Turnkeeper"} grants={grants}>
      <Loaded query={query}>
        {(group) => (
          <Tabbed label="The group" base={`/group/${id}`} tab={tab} tabs={tabsOf(group, isOperator)} links={onward} />
        )}
      </Loaded>
    </Page>
  );
}

/** The same page for an owner and for the operator, who can also set its quotas and delete it. */
export default function GroupPage(props: GroupPageProps) {
  const { grants, id } = props;
  const grant = grantAt(grants, null, "operator") ?? ownersIn(grants).find(({ group }) => group === id);
  if (!grant) return <NotYours grants={grants} />;
  return (
    <AccessContext value={{ ...accessFor(grant), id: "" }}>
      <Panels {...props} isOperator={grant.role === "operator"} />
    </AccessContext>
  );
}
