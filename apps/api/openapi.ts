import type * as z from "zod";
import { hashText } from "../../lib/campaign/hash.ts";
import { type Endpoint, endpoints } from "../../lib/client/endpoints.ts";
import { Problem } from "../../lib/client/shapes.ts";
import { jsonSchemaOf } from "./json-schema.ts";

const COMPONENTS = "#/components/schemas/";

const GROUPS = {
  Campaigns: ["campaigns", "manifest", "settings"],
  Access: ["me", "tokens", "seats", "join", "invites", "links", "session"],
  Groups: ["groups", "group", "archive", "audit"],
  Play: ["turns", "queue", "context", "round", "pause", "resume", "rolls", "seeds"],
  Reading: ["commands", "transactions", "events", "world", "why", "secrets"],
  Memory: ["books", "primer", "search", "ask", "story"],
  Packages: ["import", "exports", "checkpoints", "forks", "verify", "jobs"],
  Teams: ["catalog", "runs"],
  MCP: ["mcp"],
  Service: ["healthz", "readyz", "openapi.json", "docs", "assets", "overview", "metrics", "stuck-turns", "diagnosis"],
};

/** By the resource that the path names. One that is in no group is a group of its own. */
function tagOf(path: string): string {
  const resource = path.replace(/^\/(v1\/)?(campaigns\/(\{id\}\/|(?=\w)))?/, "").split("/")[0] || "docs";
  const [group] = Object.entries(GROUPS).find(([, resources]) => resources.includes(resource)) ?? [];
  return group ?? resource.charAt(0).toUpperCase() + resource.slice(1);
}

/** In OpenAPI a `$ref` starts from the whole document, so what a schema defines for itself has to move out to here. */
class Components {
  readonly schemas: Record<string, unknown> = {};

  schemaOf(shape: z.ZodType, io: "input" | "output"): unknown {
    const { $defs = {}, ...schema } = jsonSchemaOf(shape, io);
    // Zod numbers the unnamed ones afresh for each schema.
    const nameOf = (key: string) =>
      key.startsWith("__") ? `Shape-${hashText(JSON.stringify($defs[key])).slice(0, 8)}` : key;
    const moved = (part: unknown): unknown =>
      JSON.parse(JSON.stringify(part).replace(/"#\/\$defs\/([^"]+)"/g, (_, key) => `"${COMPONENTS}${nameOf(key)}"`));
    for (const [key, part] of Object.entries($defs)) this.schemas[nameOf(key)] = moved(part);
    return moved(schema);
  }

  contentOf(shape: z.ZodType | string, io: "input" | "output") {
    return typeof shape === "string" ? { [shape]: {} } : { "application/json": { schema: this.schemaOf(shape, io) } };
  }
}

const PREFER = {
  name: "Prefer",
  in: "header",
  description: "`wait=N`: how many seconds to wait for the result before answering 202. The default is 30.",
  schema: { type: "string" },
};

const REFUSED = {
  description: "Refused",
  content: { "application/problem+json": { schema: { $ref: `${COMPONENTS}Problem` } } },
};

function operationOf(operationId: string, endpoint: Endpoint, components: Components) {
  const { summary, access, path, query, body, answer, status = 200, job } = endpoint;
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(query?.shape ?? {}).map(([name, shape]) => ({
    name,
    in: "query",
    required: !shape.safeParse(undefined).success,
    schema: components.schemaOf(shape, "output"),
  }));
  return {
    operationId,
    summary,
    tags: [tagOf(path)],
    description: access === "anyone" ? "Needs no token." : `Roles: ${access.join(", ")}.`,
    security: access === "anyone" ? [] : [{ token: [] }],
    parameters: [...inPath, ...inQuery, ...(job ? [PREFER] : [])],
    requestBody: body && { content: components.contentOf(body, "input") },
    responses: {
      [status]: status >= 400 ? REFUSED : { description: "Done", content: components.contentOf(answer, "output") },
      ...(job && { 202: { description: "Accepted and under way. Poll the Location." } }),
      default: REFUSED,
    },
  };
}

export function openApiDocument(): string {
  const paths: Record<string, Record<string, unknown>> = {};
  const components = new Components();
  for (const [name, endpoint] of Object.entries<Endpoint>(endpoints)) {
    paths[endpoint.path] = {
      ...paths[endpoint.path],
      [endpoint.method.toLowerCase()]: operationOf(name, endpoint, components),
    };
  }
  return JSON.stringify({
    openapi: "3.1.0",
    info: { title: "Turnkeeper", version: "1" },
    tags: Object.keys(GROUPS).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { Problem: components.schemaOf(Problem, "output"), ...components.schemas },
    },
  });
}
