import * as z from "zod";
import { DeltaShape } from "../../lib/campaign/delta.ts";

type Schema = z.core.JSONSchema.BaseSchema;

function convert(shape: z.ZodType, io: "input" | "output"): Schema {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io, unrepresentable: "any" });
  return schema;
}

/** A shape as we publish it. Where it takes a `GivenDelta`, which is checked later, the reader is shown `delta`. */
export function jsonSchemaOf(
  shape: z.ZodType,
  io: "input" | "output",
  delta: z.ZodType = DeltaShape.omit({ files: true }),
): Schema {
  const schema = convert(shape, io);
  if (!schema.$defs?.Delta) return schema;
  const { $defs, ...Delta } = convert(delta, "output");
  return { ...schema, $defs: { ...schema.$defs, ...$defs, Delta } };
}
