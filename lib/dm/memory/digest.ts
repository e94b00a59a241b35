/** The Story So Far: the text that a campaign was founded with, and below a marker a digest of bounded size. */
import { isOpen } from "../../campaign/projections.ts";
import type { Row } from "../../campaign/rows.ts";
import { toldBy } from "./passages.ts";
import { clip } from "./split.ts";

export const MARKER = "<!-- Turnkeeper rewrites everything below this line. -->";

export const OPENING_ROWS = 3;
export const LATEST_ROWS = 10;
const MIDDLE_ROWS = 12;
const PROJECTS = 10;

export interface Sample {
  opening: Row[];
  middle: Row[];
  latest: Row[];
}

/** Where to sample in these spans of positions. The stride doubles as the story grows, so old picks mostly stay. */
export function probesIn(spans: { first: number; last: number }[]): number[] {
  return spans.flatMap(({ first, last }) => {
    const length = last - first + 1;
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2((length * spans.length) / MIDDLE_ROWS)));
    return Array.from({ length: Math.ceil(length / stride) }, (_, index) => first + index * stride);
  });
}

function openProjects(rows: Row[]): string[] {
  return rows.flatMap((row) =>
    row.kind === "project" && !row.sealed && isOpen(row)
      ? [`${clip(row.body.title, 100)} (${row.body.status.toLowerCase()})`]
      : [],
  );
}

function section(title: string, lines: string[], most: number): string {
  const items = lines.map((line) => clip(line, most)).filter(Boolean);
  return items.length > 0 ? `\n## ${title}\n\n${items.map((item) => `- ${item}\n`).join("")}` : "";
}

/** Empty if there is nothing to tell yet. */
export function digestOf({ opening, middle, latest }: Sample, projects: Row[]): string {
  const sections = [
    section("How it began", opening.map(toldBy), 300),
    section("Along the way", middle.map(toldBy), 160),
    section("Lately", latest.map(toldBy), 300),
    section("Open projects", openProjects(projects).slice(-PROJECTS), 120),
  ].join("");
  return sections && `\n${MARKER}\n${sections}`;
}

/** In bytes, since an imported file need not be UTF-8 and is to be kept as it came. */
export function foundingText(story: Buffer): Buffer {
  const at = story.indexOf(MARKER);
  return at < 0 ? story : story.subarray(0, story[at - 1] === 0x0a ? at - 1 : at);
}
