/** How fast a token may call, and how often an address may be wrong. The counts are shared by every API process. */
import type { IncomingMessage } from "node:http";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { networkOf } from "../../lib/flow/addresses.ts";
import { type AddToTally, openTallies, type Tally } from "../../lib/queue/tallies.ts";
import type { Services } from "../../lib/server/services.ts";
import type { Settings } from "../../lib/server/settings.ts";
import type { Caller } from "./caller.ts";

const REQUESTS_WINDOW_MS = 30_000;
const FAILURES_WINDOW_MS = 60_000;
/** One that the server makes is longer, and past guessing at any speed. */
const GUESSABLE_UNDER = 32;
const MAX_KNOWN = 1000;

export class Throttled extends Refusal {
  readonly seconds: number;

  constructor(cause: string, { leftMs }: Tally) {
    const seconds = Math.max(1, Math.ceil(leftMs / 1000));
    super("rate_limited", `${cause} Try again in ${seconds} s.`);
    this.seconds = seconds;
  }
}

const isWrongSecret = (error: unknown): error is Refusal =>
  error instanceof Refusal && (error.code === "unauthorized" || error.code === "invite_invalid");

export class Limiter {
  readonly #add: AddToTally;
  readonly #settings: Settings;
  readonly #operatorIsGuessable: boolean;
  /** Where the operator has signed in from. */
  readonly #known = new Set<string>();

  constructor({ redis, place, settings }: Services, operatorToken: string) {
    this.#add = openTallies(redis, place.prefix);
    this.#settings = settings;
    this.#operatorIsGuessable = operatorToken.length < GUESSABLE_UNDER;
  }

  async countRequest({ role, tokenHash }: Caller): Promise<void> {
    if (role === "operator") return;
    const { requests } = this.#settings.limits;
    const tally = await this.#add({ key: tokenHash, by: 1, windowMs: REQUESTS_WINDOW_MS });
    if (tally.count > requests)
      throw new Throttled(`A token may make ${requests} requests in ${REQUESTS_WINDOW_MS / 1000} s.`, tally);
  }

  /**
   * Counts a wrong secret against the address that it came from. A right one still gets in, or one guesser would lock
   * out everybody behind the same proxy. The exception is a secret short enough to guess, which a guesser must not learn is right.
   */
  async signingIn<T extends object>(from: IncomingMessage | undefined, check: () => Promise<T>): Promise<T> {
    if (!from) return check();
    let signedIn: T;
    try {
      signedIn = await check();
    } catch (error) {
      if (isWrongSecret(error)) await this.#countFailures(this.#networkOf(from), 1);
      throw error;
    }
    if (this.#operatorIsGuessable && "reach" in signedIn && signedIn.reach === "all")
      await this.#vouchFor(this.#networkOf(from));
    return signedIn;
  }

  async #vouchFor(network: string): Promise<void> {
    if (this.#known.has(network)) return;
    await this.#countFailures(network, 0);
    if (this.#known.size === MAX_KNOWN) this.#known.clear();
    this.#known.add(network);
  }

  async #countFailures(network: string, by: 0 | 1): Promise<void> {
    const tally = await this.#add({ key: `failures:${network}`, by, windowMs: FAILURES_WINDOW_MS });
    if (tally.count - by >= this.#settings.limits.failedSignIns)
      throw new Throttled("Too many wrong tokens or codes have come from this address. Check yours.", tally);
  }

  /** Each trusted proxy adds its client to X-Forwarded-For. Whatever comes before those, the client wrote. */
  #networkOf({ socket, headers }: IncomingMessage): string {
    const hops = [...`${headers["x-forwarded-for"] ?? ""}`.split(",").filter(Boolean), socket.remoteAddress ?? ""];
    return networkOf(hops.slice(-1 - this.#settings.proxies)[0]?.trim() ?? "");
  }
}
