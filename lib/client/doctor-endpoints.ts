import * as z from "zod";
import type { Endpoint } from "./endpoints.ts";
import { OPERATOR } from "./scope.ts";

export const Finding = z.object({ code: z.string(), detail: z.string(), mend: z.string() });
export type Finding = z.infer<typeof Finding>;

export const Diagnosis = z.object({
  reads: z.boolean().describe("Campaigns could be read from Postgres."),
  decides: z.boolean().describe("In memory, the rules took a sound delta and refused a faulty one."),
  worker: z.boolean(),
  postgres_version: z.string().nullable(),
  redis_version: z.string().nullable(),
  findings: z.array(Finding),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

export const ProviderDiagnosis = z.object({
  status: z.enum(["ANSWERS", "FAILS", "NOT_SET_UP"]),
  model: z.string().nullable(),
  findings: z.array(Finding),
});
export type ProviderDiagnosis = z.infer<typeof ProviderDiagnosis>;

export const doctorEndpoints = {
  diagnose: {
    method: "GET",
    path: "/v1/diagnosis",
    summary: "Check the stores, the rules and the workers, writing nothing",
    access: OPERATOR,
    answer: Diagnosis,
  },
  diagnoseProvider: {
    method: "POST",
    path: "/v1/diagnosis/provider",
    summary: "Make one tiny call to the default model, if there is one",
    access: OPERATOR,
    answer: ProviderDiagnosis,
  },
} as const satisfies Record<string, Endpoint>;
