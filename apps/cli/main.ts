#!/usr/bin/env node
import { CommanderError } from "commander";
import { Output } from "./output.ts";
import { makeProgram } from "./program.ts";

const args = process.argv.slice(2);
const output = new Output(args.includes("--json"));
const program = makeProgram(output);

try {
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  const askedForHelp = error instanceof CommanderError && error.exitCode === 0;
  if (!askedForHelp) output.refuse(error, args.find((arg) => !arg.startsWith("-")) ?? null);
}
