import { type Command, Option } from "commander";
import type { Run } from "./shared.ts";

const PACK = "a case pack, or `refereeing` for the open one";
const TRUST = "the trust store";
const FOLDER = "the trial's folder";
const CONFIG = "the teams config, if not TURNKEEPER_TEAMS_CONFIG";

export function addTrialVerbs(program: Command, run: Run): void {
  const keys = () => import("../verbs/trials-keys.ts");
  const trials = () => import("../verbs/trials.ts");
  const scores = () => import("../verbs/trials-score.ts");
  const trial = program.command("trial").description("try a Strategy against one model, and sign the evidence");
  const verb = (name: string, description: string) =>
    trial.command(name).description(description).option("--json", "print JSON even on a terminal");

  verb("keygen", "make an Ed25519 key pair")
    .argument("<file>", "where the private key goes; the public one gets .pub added")
    .action(run(async () => (await keys()).keygen));
  verb("trust", "add a public key to a trust store, which is made if need be")
    .argument("<public-key>", "a PEM file")
    .requiredOption("--trust <file>", TRUST)
    .addOption(
      new Option("--role <role>", "what it may sign")
        .choices(["issuer", "executor", "adjudicator"])
        .makeOptionMandatory(),
    )
    .requiredOption("--id <id>", "the signer's name")
    .action(run(async () => (await keys()).trust));
  verb("commit", "as a pack's issuer, commit to it before its trial")
    .requiredOption("--pack <file>", "the held-out pack")
    .requiredOption("--trust <file>", TRUST)
    .requiredOption("--key <file>", "the issuer's private key")
    .requiredOption("--unseal-at <time>", "until when the pack stays secret: after both trials end")
    .action(run(async () => (await keys()).commit));
  verb("run", "run a pack's cases with a Profile and with its Strategy, or resume doing so")
    .argument("[folder]", `${FOLDER}, if not trial-PACK`)
    .requiredOption("--pack <file>", PACK)
    .option("--profile <name>", "the Profile of the direct arm")
    .option("--rubric <file>", "what the adjudicator is to score by")
    .option("--thresholds <file>", "what the Strategy must reach")
    .option("--trust <file>", TRUST)
    .option("--key <file>", "the executor's private key")
    .option("--commit <id>", "the revision of the code that runs the trial")
    .option("--config <file>", CONFIG)
    .option("--prices <file>", 'dollars for a million tokens: {"provider/model": {"input": 3, "output": 15}}')
    .option("--hard-budget", "assert that the deployment caps its own spending")
    .action(run(async () => (await trials()).run));
  verb("blind", "write the answers to a sheet, shuffled and without their arms")
    .argument("<folder>", FOLDER)
    .requiredOption("--output <file>", "the sheet to write")
    .action(run(async () => (await trials()).blind));
  verb("adjudicate", "take a scored sheet back, and sign it")
    .argument("<folder>", FOLDER)
    .requiredOption("--scores <file>", "the sheet, filled in")
    .option("--trust <file>", TRUST)
    .option("--key <file>", "the adjudicator's private key")
    .action(run(async () => (await trials()).adjudicate));
  verb("score", "verify a trial, and give its verdict")
    .argument("<campaign.json>", "the adjudicated trial")
    .requiredOption("--pack <file>", PACK)
    .option("--trust <file>", TRUST)
    .option("--thresholds <file>", "the thresholds that the trial ran under")
    .action(run(async () => (await scores()).score));
  verb("gate", "say which Strategies have earned exposure, and every reason for a no")
    .argument("<register>", "the file that TURNKEEPER_EVIDENCE would name")
    .option("--config <file>", CONFIG)
    .action(run(async () => (await scores()).gate));
}
