/** Something that one request is waiting to hear about. */
export class Watch<T> {
  readonly #heard: T[] = [];
  #wake: (() => void) | undefined;

  constructor(readonly end: () => void) {}

  hear(news: T): void {
    this.#heard.push(news);
    this.#wake?.();
  }

  /** All that has been heard since the last call, after waiting up to `ms` for there to be some. */
  async next(ms: number): Promise<T[]> {
    if (this.#heard.length === 0) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms);
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    return this.#heard.splice(0);
  }

  putBack(news: T[]): void {
    this.#heard.unshift(...news);
  }

  /** Ends the wait with nothing heard. */
  nudge(): void {
    this.#wake?.();
  }
}

export class Watches<T> {
  readonly #byKey = new Map<string, Set<Watch<T>>>();
  /** Set when the server is stopping: waiting requests should answer with what they have. */
  closing = false;

  open(key: string): Watch<T> {
    const watches = this.#byKey.get(key) ?? new Set();
    const watch: Watch<T> = new Watch(() => {
      if (watches.delete(watch) && watches.size === 0) this.#byKey.delete(key);
    });
    this.#byKey.set(key, watches.add(watch));
    return watch;
  }

  tell(key: string, news: T): void {
    for (const watch of this.#byKey.get(key) ?? []) watch.hear(news);
  }

  close(): void {
    this.closing = true;
    for (const watches of this.#byKey.values()) for (const watch of watches) watch.nudge();
  }

  /** Waits for `find` to give something: from the news when there is any, and otherwise, now and then, from Postgres. */
  async until<R>(
    watch: Watch<T>,
    deadline: number,
    find: (news: T[]) => Promise<R | undefined>,
  ): Promise<R | undefined> {
    while (!this.closing && Date.now() < deadline) {
      // On the clock's own beat, so that the polls of many requests can share a query.
      const now = Date.now();
      const found = await find(await watch.next(Math.min(deadline - now, POLL_MS - (now % POLL_MS))));
      if (found !== undefined) return found;
    }
    return undefined;
  }
}

const POLL_MS = 1000;
