import { expect, test } from "vitest";
import { wholeSentences } from "./sentences.ts";

// The bar marks the end of the finished prefix.
test.each([
  "|The door",
  "|It weighs 3.",
  "The door opens.| A gull",
  "It opens. Who is there?| ",
  '|"Stop. Wait. ',
  '|"Done," ',
  '|"Done!" you',
  '|"Done?" Ila',
  '"Done," you say.| The',
  "He turns.| “Go. Now.” ",
  '"Go."|\n\nThe',
  '|You say:\n"Go',
  "|'Don't. Stay here. ",
  "The gulls' cries fade.| 'Tis",
  'The nail is 6" long.| It',
  "|Dr. Voss waits... and",
  "He waits...| Then",
  '|"One.\n\n"Two. Three. ',
  '"Never closed.\n\nHe leaves.| ',
  "門が開く。|そして",
])("%j", (marked) => {
  expect(wholeSentences(marked.replace("|", ""))).toBe(marked.indexOf("|"));
});

test("never takes back a finished sentence as the text grows", () => {
  const text = "Mr. Oake waits... \"Five. No less,\" he says. It weighs 3.5 stone!\n\n'Go on.'\n\nThe end. ";
  const lengths = [...text].map((_, at) => wholeSentences(text.slice(0, at + 1)));
  expect(lengths).toEqual(lengths.toSorted((a, b) => a - b));
  expect(lengths.at(-1)).toBe(text.length - 1);
});
