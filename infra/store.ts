export type Say = (line: string) => void;

/** A running PostgreSQL or Redis. */
export interface Store {
  url: string;
  stop(): Promise<void>;
}
