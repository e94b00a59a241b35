import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AccessContext } from "../api/access.ts";
import { accessFor, grantAt } from "../api/session.ts";
import { Campaigns } from "../group/campaigns.tsx";
import { Import } from "../group/import.tsx";
import { AuditLog } from "../kit/audit-log.tsx";
import { NotYours, Page } from "../kit/page.tsx";
import { Tabbed } from "../kit/tabbed.tsx";
import { Groups } from "./groups.tsx";
import { Health } from "./health.tsx";

const TABS = [
  { path: "health", label: "Health", panel: <Health /> },
  { path: "groups", label: "Groups", panel: <Groups />, keep: true },
  {
    path: "campaigns",
    label: "Campaigns",
    panel: (
      <>
        <Import />
        <Campaigns />
      </>
    ),
    keep: true,
  },
  { path: "audit", label: "Audit log", panel: <AuditLog /> },
];

export default function ConsolePage({ grants, tab = "health" }: { grants: Grant[]; tab?: string }) {
  const grant = grantAt(grants, null, "operator");
  if (!grant) return <NotYours grants={grants} />;
  return (
    <AccessContext value={{ ...accessFor(grant), id: "" }}>
      <Page title="Operator's console" grants={grants}>
        <Tabbed label="The console" base="/console" tab={tab} tabs={TABS} />
      </Page>
    </AccessContext>
  );
}
