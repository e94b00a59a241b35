import { type Command, Option } from "commander";
import { clientVerb, HOSTED, type Run } from "./shared.ts";

export function addTeamVerbs(program: Command, run: Run): void {
  program
    .command("config")
    .description("check a teams config")
    .command("check")
    .description("check a teams config, and explain the catalog that it gives with this environment's providers")
    .argument("[file]", "a YAML or JSON Config Document; without it, the defaults")
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await import("../verbs/config.ts")).check));

  const runs = () => import("../verbs/runs.ts");
  const RUN = "the id that `run list` shows";
  const verb = program.command("run").description("start, list, inspect and cancel Team Runs");
  clientVerb(verb, "start", "ask a Profile or a Strategy, and wait for its answer", HOSTED)
    .argument("<text>", "the prompt or the objective")
    .addOption(new Option("--profile <name>", "the Profile to ask").conflicts(["strategy", "limitsJson"]))
    .option("--strategy <name>", "the Strategy to run")
    .option("--limits-json <json>", "narrower limits for the Strategy")
    .action(run(async () => (await runs()).start));
  clientVerb(verb, "list", "list the latest runs", HOSTED)
    .option("--turn-id <id>", "only the runs that ruled on this turn")
    .action(run(async () => (await runs()).list));
  clientVerb(verb, "inspect", "show a run's children, prompts, answers and tokens", HOSTED)
    .argument("<run-id>", RUN)
    .action(run(async () => (await runs()).inspect));
  clientVerb(verb, "cancel", "stop a run and its calls", HOSTED)
    .argument("<run-id>", RUN)
    .action(run(async () => (await runs()).cancel));
}
