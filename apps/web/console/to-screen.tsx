import { Anchor } from "@mantine/core";

export const ToScreen = ({ campaign, title, tab }: { campaign: string; title: string; tab: string }) => (
  <Anchor href={`#/screen/${campaign}/${tab}`}>{title}</Anchor>
);
