import * as z from "zod";
import { DeltaShape } from "../../lib/campaign/delta.ts";
import { type Endpoint, endpoints } from "../../lib/client/endpoints.ts";
import { Problem } from "../../lib/client/shapes.ts";

const schemaOf = (shape: z.ZodType, io: "input" | "output") => z.toJSONSchema(shape, { io, unrepresentable: "any" });

const contentOf = (shape: z.ZodType | string, io: "input" | "output") =>
  typeof shape === "string" ? { [shape]: {} } : { "application/json": { schema: schemaOf(shape, io) } };

const PREFER = {
  name: "Prefer",
  in: "header",
  description: "`wait=N`: how many seconds to wait for the result before answering 202. The default is 30.",
  schema: { type: "string" },
};

function operationOf(operationId: string, endpoint: Endpoint) {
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
    schema: schemaOf(shape, "output"),
  }));
  return {
    operationId,
    summary,
    description: access === "anyone" ? "Needs no token." : `Roles: ${access.join(", ")}.`,
    security: access === "anyone" ? [] : [{ token: [] }],
    parameters: [...inPath, ...inQuery, ...(job ? [PREFER] : [])],
    requestBody: body && { content: contentOf(body, "input") },
    responses: {
      [status]: { description: "Done", content: contentOf(answer, "output") },
      ...(job && { 202: { description: "Accepted and under way. Poll the Location." } }),
      default: {
        description: "Refused",
        content: { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } },
      },
    },
  };
}

export function openApiDocument(): string {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, endpoint] of Object.entries<Endpoint>(endpoints)) {
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: operationOf(name, endpoint) };
  }
  return JSON.stringify({
    openapi: "3.1.0",
    info: { title: "Turnkeeper", version: "1" },
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { Problem: schemaOf(Problem, "output"), Delta: schemaOf(DeltaShape, "output") },
    },
  });
}
