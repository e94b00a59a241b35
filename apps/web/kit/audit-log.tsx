import { Anchor, Group, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { AUDIT_ACTIONS, type AuditAction } from "../../../lib/client/audit-endpoints.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { hasCode } from "../../../lib/client/errors.ts";
import { auditLabel, auditSentence } from "../../../lib/telling/audit.ts";
import { useRead } from "../api/access.ts";
import { Action } from "./actions.tsx";
import { Loaded } from "./loaded.tsx";
import { Row, Rows, Section, when } from "./marks.tsx";

const PAGE = 20;
const CHOICES = [
  { value: "", label: "Everything" },
  ...AUDIT_ACTIONS.toSorted().map((value) => ({ value, label: auditLabel(value) })),
];

/** An entry outlives its campaign, and holds only the id. */
function Whereabouts({ id }: { id: string }) {
  const { data, error } = useRead(endpoints.getCampaign, { id });
  if (hasCode(error, "not_found")) return ` · a campaign that is no longer here (${id.slice(-8)})`;
  return (
    data && (
      <>
        {" "}
        ·{" "}
        <Anchor href={`#/screen/${id}`} inherit>
          {data.title}
        </Anchor>
      </>
    )
  );
}

/** With neither a campaign nor a group, it is the whole server's. */
export function AuditLog(scope: { campaign?: string; group?: string }) {
  const [page, setPage] = useState<{ action?: AuditAction; before?: string }>({});
  return (
    <Section title="Audit log" about="Who read secrets, took a copy, or changed who may come in. The latest is first.">
      <NativeSelect
        label="Show"
        maw={280}
        data={CHOICES}
        onChange={({ target }) => setPage({ action: AUDIT_ACTIONS.find((action) => action === target.value) })}
      />
      <Loaded query={useRead(endpoints.listAudit, { query: { ...scope, ...page, limit: PAGE } }, { paged: true })}>
        {({ entries, next }) => (
          <>
            <Rows items={entries} empty="Nothing of that kind yet.">
              {(entry, place) => (
                <Row
                  key={place}
                  about={
                    <>
                      {when(entry.at)}
                      {entry.campaign && !scope.campaign && <Whereabouts id={entry.campaign} />}
                    </>
                  }
                >
                  {auditSentence(entry)}
                </Row>
              )}
            </Rows>
            <Group>
              {page.before && <Action run={async () => setPage({ action: page.action })}>Latest</Action>}
              {next && <Action run={async () => setPage({ ...page, before: next })}>Older</Action>}
            </Group>
          </>
        )}
      </Loaded>
    </Section>
  );
}
