import type * as z from "zod";
import { digestOfText } from "../digest.ts";
import { TeamsError } from "../error.ts";
import { checkpointOf, EMPTY, fold, type Projection, restore } from "../journal/projection.ts";
import { readEvent } from "../journal/replay.ts";
import { Draft } from "./draft.ts";
import type { DurableHost } from "./ports.ts";

type Stores = Omit<DurableHost, "leases">;

export const leaseLost = () => new TeamsError("LEASE_LOST", "the run has been taken over or cancelled");

/** One writer's view of a run's journal. */
export class Journal {
  #projection: Projection = EMPTY;
  #seq = -1;
  #writing: Promise<unknown> = Promise.resolve();
  readonly #artifacts = new Map<string, string>();

  private constructor(
    readonly host: Stores,
    readonly runId: string,
    private readonly fence: number | undefined,
  ) {}

  static async open(host: Stores, runId: string, fence?: number): Promise<Journal> {
    const journal = new Journal(host, runId, fence);
    const saved = await host.checkpoints.load(runId);
    const restored = restore(saved?.checkpoint);
    if (saved && restored) [journal.#projection, journal.#seq] = [restored, saved.seq];
    await journal.#catchUp();
    return journal;
  }

  /** For reading. What is added to it goes nowhere. */
  get view(): Draft {
    return new Draft(this.runId, this.#projection, this.#seq + 1);
  }

  /** Appends what `write` adds. If mail has come in meanwhile, `write` is run again on the newer state. */
  commit<T>(write: (draft: Draft) => T): Promise<T> {
    const written = this.#writing.then(async () => {
      for (;;) {
        const draft = this.view;
        const result = write(draft);
        const { events, artifacts } = draft;
        const appended =
          events.length === 0
            ? "done"
            : await this.host.journals.append(this.runId, { fence: this.fence, events, artifacts });
        if (appended === "fenced") throw leaseLost();
        if (appended === "behind") {
          await this.#catchUp();
          continue;
        }
        [this.#projection, this.#seq] = [draft.projection, this.#seq + events.length];
        for (const [digest, text] of artifacts) this.#artifacts.set(digest, text);
        return result;
      }
    });
    this.#writing = written.catch(() => {});
    return written;
  }

  async artifact<T>(digest: string, shape: z.ZodType<T>): Promise<T> {
    const text = this.#artifacts.get(digest) ?? (await this.host.journals.artifact(this.runId, digest));
    if (digestOfText(text) !== digest)
      throw new TeamsError("JOURNAL_INVALID", `the artifact ${digest} does not match its digest`);
    return shape.parse(JSON.parse(text));
  }

  checkpoint(): Promise<void> {
    return this.host.checkpoints.save(this.runId, this.#seq, checkpointOf(this.#projection));
  }

  async #catchUp(): Promise<void> {
    for (const line of await this.host.journals.read(this.runId, this.#seq))
      this.#projection = fold(this.#projection, readEvent(line, `event ${++this.#seq}`));
  }
}
