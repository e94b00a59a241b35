import { bigint, customType, timestamp, uuid } from "drizzle-orm/pg-core";

/** Compared byte by byte, which is faster than any locale and the same on every server. */
export const key = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

/** People's text. Postgres `text` refuses U+0000, so it is kept as a JSON string. */
export const freeText = customType<{ data: string; driverData: string }>({
  dataType: () => "text",
  toDriver: (text) => JSON.stringify(text),
  fromDriver: (json) => JSON.parse(json),
});

/** Canonical JSON, as text: `jsonb` would reorder keys and respell numbers, and so change hashes. */
export const jsonText = customType<{ data: string }>({ dataType: () => "text" });

export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

export const counter = (name: string) => bigint(name, { mode: "number" }).notNull();

export const time = (name: string) => timestamp(name, { withTimezone: true });

// The tables that every turn writes have no foreign key: checking it would lock the campaign's row each time.
export const campaignId = () => uuid("campaign_id").notNull();
