/** What one seat knows of its campaign: enough to turn ids into names. */
import type { Command } from "../campaign/commands.ts";
import { field } from "../campaign/json.ts";
import type { Seat } from "../campaign/record.ts";
import type { Client } from "../client/client.ts";
import { endpoints } from "../client/endpoints.ts";
import type { CommandResult } from "../client/shapes.ts";
import { itemsOf, plain } from "./text.ts";

export class Table {
  readonly #names = new Map<string, string>();
  /** Closed projects stay here, so that the turn which closes one can still name it. */
  readonly projects = new Map<string, { title: string; model_type: string }>();

  seats: Seat[] = [];
  paused = false;

  constructor(
    readonly client: Client,
    readonly id: string,
    readonly seat?: string,
    readonly character?: string,
  ) {}

  nameOf(record: string): string {
    return this.#names.get(record) ?? record;
  }

  seatName(id: string): string | undefined {
    const seat = this.seats.find(({ seat }) => seat === id);
    return seat?.character ? this.nameOf(seat.character) : (seat?.name ?? undefined);
  }

  knows(record: string): boolean {
    return this.#names.has(record);
  }

  /** The record with this id, or whose name holds these words. */
  find(words: string): string | undefined {
    if (this.knows(words)) return words;
    return [...this.#names].find(([, name]) => name.toLowerCase().includes(words.toLowerCase()))?.[0];
  }

  read(name: Command, query: { limit?: number; record?: string } = {}): Promise<CommandResult> {
    return this.client.call(endpoints.runCommand, { id: this.id, name, query });
  }

  async learnNames(): Promise<void> {
    const [{ records }, { seats }] = await Promise.all([
      this.client.call(endpoints.getWorld, { id: this.id }),
      this.client.call(endpoints.listSeats, { id: this.id }),
    ]);
    this.seats = seats;
    for (const { id, body } of records) this.#names.set(id, plain(field(body, "name")));
  }

  /** Gives the rolls that the GM has asked of this seat, or of any seat while that is unknown. */
  async learnQueue(signal?: AbortSignal) {
    const { paused, roll_requests } = await this.client.call(endpoints.getQueue, { id: this.id, signal });
    this.paused = paused;
    return roll_requests.filter(({ seat }) => this.seat === undefined || seat === this.seat);
  }

  /** Gives the open projects. */
  async learnProjects() {
    const { content, progress = [] } = await this.read("projects");
    return itemsOf(content, "projects").map((item) => {
      const id = plain(field(item, "progress_id"));
      const project = { title: plain(field(item, "title")), model_type: plain(field(item, "model_type")) };
      this.projects.set(id, project);
      return { ...project, progress: progress.find((each) => each.progress_id === id), item };
    });
  }
}
