/** What `search` and `ask` found, for a terminal. */

interface Passage {
  source: string;
  text: string;
  sealed: boolean;
}

const sourceOf = ({ source, sealed }: Passage): string => `${source}${sealed ? " (sealed)" : ""}`;

export const passageLines = (passages: Passage[]): string[] =>
  passages.length === 0
    ? ["Nothing found."]
    : passages.flatMap((passage) => [sourceOf(passage), ...passage.text.split("\n").map((line) => `  ${line}`)]);

export const answerLines = ({ answer, sources }: { answer: string; sources: Passage[] }): string[] => [
  answer,
  ...(sources.length ? [`Sources: ${[...new Set(sources.map(sourceOf))].join(", ")}`] : []),
];
