import { field, type Json } from "../campaign/json.ts";
import type { Seat } from "../campaign/record.ts";
import type { Known } from "./changes.ts";
import { plain } from "./text.ts";

/** Turns a campaign's ids into names. What it has not learned keeps its id. */
export class Names implements Known {
  protected readonly names = new Map<string, string>();
  /** Closed projects stay here, so that the turn which closes one can still name it. */
  readonly projects = new Map<string, { title: string; model_type: string }>();
  seats: Seat[] = [];

  constructor(readonly character?: string) {}

  learn(records: { id: string; body: Json }[], seats: Seat[]): void {
    for (const { id, body } of records) this.names.set(id, plain(field(body, "name")));
    this.seats = seats;
  }

  learnProject(project: Json): void {
    const text = (key: string) => plain(field(project, key));
    this.projects.set(text("progress_id"), { title: text("title"), model_type: text("model_type") });
  }

  knows(record: string): boolean {
    return this.names.has(record);
  }

  nameOf(record: string): string {
    return this.names.get(record) ?? record;
  }

  seatName(id: string): string | undefined {
    const seat = this.seats.find(({ seat }) => seat === id);
    return seat?.character ? this.nameOf(seat.character) : (seat?.name ?? undefined);
  }
}
