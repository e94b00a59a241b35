import { recordAudit } from "../../lib/store/audit.ts";
import type { Queries } from "../../lib/store/database.ts";
import { type Caller, isGm } from "./caller.ts";

const QUIET_MS = 15 * 60_000;

/** Enters reads of what is sealed in the audit log, before the read. A GM's screen polls, so a repeat is entered only now and then. */
export class SecretReads {
  #entered = new Map<string, Promise<void>>();
  #since = 0;

  constructor(private readonly db: Queries) {}

  async note(caller: Caller, campaignId: string, route: string): Promise<void> {
    const { disguises, seat, tokenHash } = caller;
    // A seat's own view holds its whispers.
    if (!isGm(caller) && !(disguises && seat !== null)) return;
    if (Date.now() - this.#since > QUIET_MS) [this.#entered, this.#since] = [new Map(), Date.now()];
    const [entered, key] = [this.#entered, `${tokenHash} ${campaignId} ${route}`];
    const entry = entered.get(key) ?? recordAudit(this.db, caller, "secrets_read", { campaignId }, { route });
    entered.set(key, entry);
    await entry.catch((error) => {
      entered.delete(key);
      throw error;
    });
  }
}
