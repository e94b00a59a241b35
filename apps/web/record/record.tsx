import { Tabs } from "@mantine/core";
import { Boundary } from "../kit/boundary.tsx";
import type { Known } from "../table/known.ts";
import { Ledger } from "./ledger.tsx";
import { LookUp } from "./look-up.tsx";
import { Projects } from "./projects.tsx";
import { CharacterSheet } from "./sheet.tsx";
import { Notes, Story } from "./story.tsx";

export function Record({ known }: { known: Known }) {
  const panels = {
    Sheet: (
      <>
        <CharacterSheet known={known} />
        <Projects />
      </>
    ),
    Money: <Ledger known={known} />,
    Story: <Story />,
    Notes: <Notes />,
    Ask: <LookUp />,
  };
  return (
    <Tabs defaultValue="Sheet" keepMounted={false}>
      <Tabs.List grow mb="md">
        {Object.keys(panels).map((name) => (
          <Tabs.Tab key={name} value={name} px={6}>
            {name}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {Object.entries(panels).map(([name, panel]) => (
        <Tabs.Panel key={name} value={name}>
          <Boundary what="This part of the record">{panel}</Boundary>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
