import { Anchor, Button, FileButton, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type DragEvent, useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess } from "../api/access.ts";
import { cache } from "../api/cache.ts";
import { uploader } from "../api/transfer.ts";
import { type Stage, StageBar } from "../kit/export.tsx";
import { Failure, Faint, Note } from "../kit/marks.tsx";

export function Import({ group }: { group?: string }) {
  const access = useAccess();
  const [stage, setStage] = useState<Stage>();
  const [over, setOver] = useState(false);
  const onProgress = (fraction: number) =>
    setStage(fraction < 1 ? { doing: "Uploading", fraction } : { doing: "Checking every transaction" });
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: (file: File) =>
      uploader(access, file, onProgress).call(endpoints.importCampaign, { query: { group }, body: file }),
    onMutate: () => onProgress(0),
    onSuccess: () => cache.invalidateQueries(),
  });
  const take = (file: File | null | undefined) => file && !isPending && mutate(file);
  const hover = (isOver: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(isOver);
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  };
  return (
    <Stack
      component="section"
      aria-label="Import"
      className="card drop"
      gap="xs"
      data-over={over}
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={hover(false)}
    >
      <Faint>Drop a campaign's ZIP here to import it.</Faint>
      <div>
        <FileButton key={`${isPending}`} onChange={take} accept=".zip">
          {(props) => (
            <Button variant="default" size="xs" disabled={isPending} {...props}>
              Choose a package
            </Button>
          )}
        </FileButton>
      </div>
      {isPending && <StageBar stage={stage} />}
      <Failure error={error} />
      {data && (
        <Note tone="good" role="status">
          Imported{" "}
          <Anchor href={`#/screen/${data.id}`} inherit>
            {data.title}
          </Anchor>
          . {data.warnings.join(" ")}
        </Note>
      )}
    </Stack>
  );
}
