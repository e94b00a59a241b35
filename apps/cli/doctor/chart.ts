/** What the doctor has seen, and the campaign contract's class for it. */
import type { Finding } from "../../../lib/client/doctor-endpoints.ts";
import { messageOf } from "../output.ts";

const WRITES = ["create", "commit", "replay", "checkpoint", "export", "validate"] as const;
export const STEPS = ["skill", "server", "read", "rules", ...WRITES, "remove"] as const;
export type Step = (typeof STEPS)[number];

export class Chart {
  readonly findings: Finding[] = [];
  readonly #passed = new Map<Step, boolean>();

  mark(step: Step, passed: boolean): void {
    this.#passed.set(step, passed);
  }

  /** Undefined if the step failed, which is then a finding. */
  async attempt<T>(step: Step, mend: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      const result = await work();
      this.mark(step, true);
      return result;
    } catch (error) {
      this.mark(step, false);
      const late = error instanceof Error && error.name === "TimeoutError";
      this.findings.push({ code: `${step}_failed`, detail: late ? "No answer came in time." : messageOf(error), mend });
      return undefined;
    }
  }

  statusOf(step: Step): "PASS" | "FAIL" | "SKIPPED" {
    return this.#passed.has(step) ? (this.#passed.get(step) ? "PASS" : "FAIL") : "SKIPPED";
  }

  get classification() {
    const passed = (...steps: Step[]) => steps.every((step) => this.#passed.get(step));
    // The contract's every pass includes the Skill.
    if (!passed("skill")) return "FAIL";
    if (!passed("read", "rules")) return "SKILL-ONLY PASS";
    return passed(...WRITES) ? "FULL PASS" : "READ/ADJUDICATE PASS, WRITE LIMITATION";
  }
}
