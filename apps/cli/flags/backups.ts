import type { Command } from "commander";
import type { Run } from "./shared.ts";

export function addBackupVerbs(program: Command, run: Run): void {
  const verb = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option("--data-dir <folder>", "where the server keeps its data")
      .option("--json", "print JSON even on a terminal");
  verb("backup", "save the whole database, while the server runs or not")
    .requiredOption("--output <file>", "the file to write; the data folder's secrets go beside it, in <file>.keys")
    .action(run(async () => (await import("../verbs/backup.ts")).backup));
  verb("restore", "load a backup into a new data folder, or into the empty database of DATABASE_URL")
    .argument("<file>", "the backup")
    .action(run(async () => (await import("../verbs/restore.ts")).restore));
}
