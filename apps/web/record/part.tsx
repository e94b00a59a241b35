import { Stack } from "@mantine/core";
import type { ReactNode } from "react";

export const Part = ({ title, children }: { title: string; children: ReactNode }) => (
  <Stack component="section" gap={6} mb="lg">
    <h2 className="eyebrow" style={{ margin: 0 }}>
      {title}
    </h2>
    {children}
  </Stack>
);
