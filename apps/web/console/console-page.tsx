import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AccessContext } from "../api/access.ts";
import { accessFor, grantAt } from "../api/session.ts";
import { Campaigns } from "../group/campaigns.tsx";
import { Import } from "../group/import.tsx";
import { AuditLog } from "../kit/audit-log.tsx";
import { NotYours, Page, Sheet } from "../kit/page.tsx";
import { Groups } from "./groups.tsx";
import { Health } from "./health.tsx";

export default function ConsolePage({ grants }: { grants: Grant[] }) {
  const grant = grantAt(grants, null, "operator");
  if (!grant) return <NotYours grants={grants} />;
  return (
    <AccessContext value={{ ...accessFor(grant), id: "" }}>
      <Page title="Operator's console" grants={grants}>
        <Sheet size={960}>
          <Health />
          <Import />
          <Campaigns />
          <Groups />
          <AuditLog />
        </Sheet>
      </Page>
    </AccessContext>
  );
}
