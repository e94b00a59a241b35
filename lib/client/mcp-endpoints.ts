import { AnyJson } from "../campaign/shapes.ts";
import type { Endpoint } from "./endpoints.ts";
import { ROLES } from "./scope.ts";
import { Problem } from "./shapes.ts";

const MCP = { path: "/mcp", access: ROLES } as const;

/** Older MCP clients try GET and DELETE, and take a 405 to mean that they can do without. */
export const mcpEndpoints = {
  mcp: {
    ...MCP,
    method: "POST",
    summary: "Send an MCP message. The answer is JSON or an event stream, and the tools depend on the role",
    body: AnyJson,
    answer: AnyJson,
  },
  mcpStream: { ...MCP, method: "GET", summary: "Refused: there is no standing stream", answer: Problem, status: 405 },
  mcpEnd: { ...MCP, method: "DELETE", summary: "Refused: there is no session to end", answer: Problem, status: 405 },
} as const satisfies Record<string, Endpoint>;
