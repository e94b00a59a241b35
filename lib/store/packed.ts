/**
 * Sends many rows in one statement, a parameter for each column, with a line for each row. Canonical JSON and keys
 * hold no newline, so nothing needs the escaping that an array parameter would spend much of a turn's time on.
 */
import { sql } from "drizzle-orm";
import type { Queries, Statement } from "./database.ts";

/** Each column's SQL type, and how to get its value. Undefined is NULL. */
export type Columns<T> = Record<string, [type: string, value: (item: T) => string | number | boolean | undefined]>;

export const namesOf = <T>(columns: Columns<T>): string => Object.keys(columns).join(", ");

interface Parameters<Batch> {
  /** SQL for a table of the chosen items. */
  table<T>(alias: string, columns: Columns<T>, choose: (batch: Batch) => readonly T[]): string;
  /** SQL for one value. */
  value(choose: (batch: Batch) => unknown): string;
}

export function packedStatement<Batch>(
  name: string,
  write: (parameters: Parameters<Batch>) => string,
): Statement & { valuesOf(batch: Batch): unknown[] } {
  const getters: ((batch: Batch) => unknown)[] = [];
  const value = (choose: (batch: Batch) => unknown) => `$${getters.push(choose)}`;
  const text = write({
    value,
    table(alias, columns, choose) {
      const arrays = Object.values(columns).map(
        ([type, get]) =>
          `string_to_array(${value((batch) => choose(batch).map(get).join("\n"))}, chr(10), '')::${type}[]`,
      );
      return `unnest(${arrays.join(", ")}) AS ${alias}(${namesOf(columns)})`;
    },
  });
  return { name, text, valuesOf: (batch) => getters.map((get) => get(batch)) };
}

export async function insertPacked<T>(db: Queries, table: string, columns: Columns<T>, items: T[]): Promise<void> {
  if (items.length === 0) return;
  const arrays = Object.values(columns).map(
    ([type, get]) => sql`string_to_array(${items.map(get).join("\n")}, chr(10), '')::${sql.raw(type)}[]`,
  );
  const target = sql.raw(`${table} (${namesOf(columns)})`);
  await db.execute(sql`INSERT INTO ${target} SELECT * FROM unnest(${sql.join(arrays, sql`, `)})`);
}
