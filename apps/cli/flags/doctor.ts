import type { Command } from "commander";
import { clientVerb, type Run } from "./shared.ts";

export function addDoctorVerbs(program: Command, run: Run): void {
  clientVerb(program, "doctor", "try a throw-away campaign, and say what works and what to mend").action(
    run(async () => (await import("../verbs/doctor.ts")).doctor),
  );
  program
    .command("compat")
    .description("compatibility receipts")
    .command("verify")
    .description("check a compatibility receipt, with no server")
    .argument("<file>", "the receipt")
    .option("--tarball <file>", "the packed build that it should be for")
    .option("--lockfile <file>", "the consumer's lockfile that it should be for")
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await import("../verbs/compat.ts")).verifyCompatibility));
}
