/** One seat's way to its campaign, which learns names through the API. */
import type { Command } from "../campaign/commands.ts";
import { field } from "../campaign/json.ts";
import type { Client } from "../client/client.ts";
import { endpoints } from "../client/endpoints.ts";
import type { CommandResult } from "../client/shapes.ts";
import { Names } from "./names.ts";
import { itemsOf, plain } from "./text.ts";

export class Table extends Names {
  paused = false;

  constructor(
    readonly client: Client,
    readonly id: string,
    readonly seat?: string,
    character?: string,
  ) {
    super(character);
  }

  /** The record with this id, or whose name holds these words. */
  find(words: string): string | undefined {
    if (this.knows(words)) return words;
    return [...this.names].find(([, name]) => name.toLowerCase().includes(words.toLowerCase()))?.[0];
  }

  read(name: Command, query: { limit?: number; record?: string } = {}): Promise<CommandResult> {
    return this.client.call(endpoints.runCommand, { id: this.id, name, query });
  }

  async learnNames(): Promise<void> {
    const [{ records }, { seats }] = await Promise.all([
      this.client.call(endpoints.getWorld, { id: this.id }),
      this.client.call(endpoints.listSeats, { id: this.id }),
    ]);
    this.learn(records, seats);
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
      this.learnProject(item);
      return {
        title: plain(field(item, "title")),
        progress: progress.find(({ progress_id }) => progress_id === field(item, "progress_id")),
        item,
      };
    });
  }
}
