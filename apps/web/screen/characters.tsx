import { Section } from "../kit/marks.tsx";
import { CharacterSheet } from "../record/sheet.tsx";
import { useKnown } from "../table/known.ts";
import { Narrate } from "./play.tsx";

export const Characters = () => (
  <>
    <Section title="Sheets" about="As the table knows them. What is sealed is under Secrets.">
      <div>
        <CharacterSheet known={useKnown()} />
      </div>
    </Section>
    <Narrate
      title="Add or change"
      about="Make a character, or change a sheet. It is a turn like any other, so it can be undone."
      submit="Commit the changes"
    />
  </>
);
