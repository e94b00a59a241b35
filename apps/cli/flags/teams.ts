import { type Command, Option } from "commander";
import { clientVerb, count, HOSTED, type Run } from "./shared.ts";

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
  const verb = program.command("run").description("start, inspect and control Team Runs");
  clientVerb(verb, "start", "ask a Profile or a Strategy, and wait for its answer", HOSTED)
    .argument("<text>", "the prompt or the objective")
    .addOption(new Option("--profile <name>", "the Profile to ask").conflicts(["strategy", "limitsJson"]))
    .option("--strategy <name>", "the Strategy to run")
    .option("--limits-json <json>", "narrower limits for the Strategy")
    .option("--durable", "keep a journal, so that the run outlives its worker")
    .option("--checkpoints", "with a journal, and stopping for you at each milestone")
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
  const durableVerb = (name: string, description: string) =>
    clientVerb(verb, name, description, HOSTED).argument("<run-id>", RUN);
  durableVerb("resume", "let a durable run that has stopped go on").action(run(async () => (await runs()).resume));
  durableVerb("steer", "change a durable run's plan")
    .requiredOption("--proposal-file <file>", "a PlanDelta, as JSON")
    .action(run(async () => (await runs()).steer));
  durableVerb("note", "send a note to a durable run's waiting task")
    .requiredOption("--task <id>", "the task")
    .argument("<text>", "the note")
    .action(run(async () => (await runs()).note));
  durableVerb("export", "save a durable run's journal")
    .requiredOption("--output <file>", "the JSONL file to write")
    .action(run(async () => (await runs()).exportJournal));
  program
    .command("replay")
    .description("check a Team Run's journal, and show how the run stood at its end. It needs no server")
    .requiredOption("--input <file>", "a JSONL journal")
    .requiredOption("--run <id>", "the run")
    .option("--limit <count>", "how many tasks, attempts and milestones to show, if not 20", count)
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await import("../verbs/replay.ts")).replay));
}
