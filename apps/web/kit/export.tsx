import { Progress } from "@mantine/core";
import { useState } from "react";
import type { Audience } from "../../../lib/campaign/view.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess } from "../api/access.ts";
import { saveAs } from "../api/transfer.ts";
import { Action } from "./actions.tsx";
import { Faint, Note } from "./marks.tsx";

export interface Stage {
  doing: string;
  /** Unknown while the server is at work. */
  fraction?: number;
}

export const StageBar = ({ stage }: { stage: Stage | undefined }) =>
  stage && (
    <div role="status" style={{ minWidth: "10rem" }}>
      <Faint>{stage.doing}</Faint>
      <Progress value={100 * (stage.fraction ?? 1)} animated={stage.fraction === undefined} aria-label={stage.doing} />
    </div>
  );

export function ExportButton({
  id,
  title,
  audience,
  children,
}: {
  id: string;
  title: string;
  audience: Audience;
  children: string;
}) {
  const { client } = useAccess();
  const [stage, setStage] = useState<Stage>();
  const [warnings, setWarnings] = useState<string[]>([]);
  async function run() {
    setStage({ doing: "Building and checking the package" });
    const { export_id, artifact_bytes, warnings } = await client.call(endpoints.exportCampaign, {
      id,
      body: { audience },
    });
    setWarnings(warnings);
    const name = `${title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}-${audience}.zip`;
    await client.download(
      endpoints.downloadExport,
      { id, export_id },
      saveAs(name, (count) => setStage({ doing: "Downloading", fraction: count / artifact_bytes })),
    );
  }
  return (
    <>
      <Action run={() => run().finally(() => setStage(undefined))}>{children}</Action>
      <StageBar stage={stage} />
      {warnings.map((warning) => (
        <Note key={warning}>{warning}</Note>
      ))}
    </>
  );
}
