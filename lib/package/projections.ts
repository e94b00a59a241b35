import { createHash } from "node:crypto";
import { canonical } from "../campaign/json.ts";
import { ListWriter, project, type Stamp, saveProjection } from "../campaign/projections.ts";
import { type Row, STORY_KINDS } from "../campaign/rows.ts";

/** A whole projection runs to megabytes, where the native hash is many times faster. */
export const digestOf = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

/** Builds a package's six projections from its rows. */
export class Projections {
  readonly #small: Row[] = [];
  readonly #lists = STORY_KINDS.map((kind) => {
    const parts: string[] = [];
    return { kind, parts, writer: new ListWriter(kind, (text) => parts.push(text)) };
  });

  add(row: Row): void {
    if (row.kind === "status" || row.kind === "project") this.#small.push(row);
    for (const { writer } of this.#lists) writer.add(row);
  }

  /** Each payload's canonical JSON, by kind. */
  finish(stamp: Stamp, lastCheckpointId: string | null): Map<string, string> {
    const payloads = new Map([
      ["status", canonical(project("status", stamp, this.#small))],
      ["projects", canonical(project("projects", stamp, this.#small))],
      ["save", canonical(saveProjection(stamp, lastCheckpointId))],
    ]);
    for (const { kind, parts, writer } of this.#lists) {
      writer.end(stamp);
      payloads.set(kind, parts.splice(0).join(""));
    }
    return payloads;
  }
}
