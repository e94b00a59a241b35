import type { Endpoint } from "./endpoints.ts";

export const docsEndpoints = {
  docs: { method: "GET", path: "/docs", summary: "This description, as a page", access: "anyone", answer: "text/html" },
  docsAsset: {
    method: "GET",
    path: "/docs/{asset}",
    summary: "That page's scripts and styles",
    access: "anyone",
    answer: "text/*",
  },
} as const satisfies Record<string, Endpoint>;
