import type { Command } from "commander";
import { clientVerb, groupId, HOSTED, type Run, wholeNumber } from "./shared.ts";

export function addOperatorVerbs(program: Command, run: Run): void {
  const verbs = () => import("../verbs/stuck.ts");
  const stuck = program.command("stuck").description("list turns that are not moving, and retry or cancel them");
  clientVerb(stuck, "list", "list turns that are long in line, or whose ruling failed, in every campaign")
    .option("--older-than <seconds>", "how long in line is too long, if not a minute", wholeNumber)
    .action(run(async () => (await verbs()).list));
  const turnVerb = (name: string, description: string) =>
    clientVerb(stuck, name, description, HOSTED).argument("<turn-id>", "the id that `stuck list` shows");
  turnVerb("retry", "have a turn ruled on afresh").action(run(async () => (await verbs()).retry));
  turnVerb("cancel", "withdraw a turn").action(run(async () => (await verbs()).cancel));

  clientVerb(program, "export-all", "download the package of every campaign that your token can reach")
    .requiredOption("--output <folder>", "the folder to write them to")
    .option("--group <group>", "only this group's", groupId)
    .option("--resume", "keep the packages that are in the folder already")
    .action(run(async () => (await import("../verbs/export-all.ts")).exportAll));
}
