import { type Command, InvalidArgumentError, Option } from "commander";
import { clientVerb, HOSTED, HOSTED_OR_PACKAGE, type Run } from "./shared.ts";

function hash(text: string): string {
  if (!/^[\da-f]{64}$/i.test(text.trim())) throw new InvalidArgumentError("Give a transaction hash: 64 hex digits.");
  return text.trim().toLowerCase();
}

const expectHash = () =>
  new Option("--expect-hash <hash>", "fail unless the log holds this transaction hash").argParser(hash);

export function addPackageVerbs(program: Command, run: Run): void {
  const saving = () => import("../verbs/export.ts");
  const checks = () => import("../verbs/checks.ts");
  clientVerb(program, "checkpoint", "mark the head as a checkpoint, and download the package", HOSTED)
    .requiredOption("--output <file>", "the ZIP to write")
    .action(run(async () => (await saving()).checkpoint));
  clientVerb(program, "export", "download the package", HOSTED)
    .requiredOption("--output <file>", "the ZIP to write")
    .addOption(
      new Option("--audience <audience>", "whom it is for; by default, all that you may see").choices(["gm", "player"]),
    )
    .action(run(async () => (await saving()).exportPackage));
  clientVerb(program, "validate", "check a package or a hosted campaign", HOSTED_OR_PACKAGE)
    .addOption(expectHash())
    .action(run(async () => (await checks()).validate));
  clientVerb(program, "verify", "have the server check the chain and replay the log", HOSTED)
    .addOption(expectHash())
    .action(run(async () => (await checks()).verify));
  program
    .command("repair-manifest")
    .description("rewrite a package folder's manifest from its database")
    .requiredOption("--campaign <folder>", "a package folder")
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await checks()).repair));
}
