/** For plain data that is ours alone: it freezes in place. */
export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) {
    for (const inner of Object.values(value)) deepFreeze(inner);
    Object.freeze(value);
  }
  return value;
}

/** `Object.freeze` leaves a Map's entries open. */
export function frozenMap<V>(entries: Iterable<readonly [string, V]>): ReadonlyMap<string, V> {
  const refuse = {
    value() {
      throw new TypeError("a catalog is read-only");
    },
  };
  return Object.freeze(Object.defineProperties(new Map(entries), { set: refuse, delete: refuse, clear: refuse }));
}

export type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;
