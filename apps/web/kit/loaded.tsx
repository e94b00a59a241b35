import { Center, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure } from "./marks.tsx";

export const Waiting = () => (
  <Center p="xl">
    <Loader type="dots" role="status" aria-label="Loading" />
  </Center>
);

/** What was read stays on the page while the server is away. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Waiting />;
}
