/** The verbs, whose flags are in `flags/`. Each verb loads its own code, so none pays for another's start-up. */

import { createRequire } from "node:module";
import { Command } from "commander";
import { addBackupVerbs } from "./flags/backups.ts";
import { addCampaignVerbs, addFileVerbs } from "./flags/campaigns.ts";
import { addDoctorVerbs } from "./flags/doctor.ts";
import { addGroupVerbs } from "./flags/groups.ts";
import { addGuestVerbs } from "./flags/guests.ts";
import { addOperatorVerbs } from "./flags/operations.ts";
import { addPackageVerbs } from "./flags/packages.ts";
import { addPlayVerbs, addReadingVerbs } from "./flags/play.ts";
import { addServerVerbs } from "./flags/server.ts";
import type { Verb } from "./flags/shared.ts";
import { addTableVerbs } from "./flags/table.ts";
import { addTeamVerbs } from "./flags/teams.ts";
import { addTrialVerbs } from "./flags/trials.ts";
import { addWebhookVerbs } from "./flags/webhooks.ts";
import type { Output } from "./output.ts";

export function makeProgram(output: Output): Command {
  const program = new Command("turnkeeper")
    .description("Host tabletop campaigns, play their turns, and check their packages.")
    .version(createRequire(import.meta.url)("turnkeeper/package.json").version)
    .option("--json", "print JSON even on a terminal")
    // Otherwise a verb's value that looks like a flag of ours would be taken for one.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const run = <Options>(load: () => Promise<Verb<Options>>) =>
    async function (this: Command) {
      const verb = await load();
      // Commander has checked the flags against each verb's declaration, but cannot type them.
      output.report(await verb(this.opts<Options & object>(), output, this.args));
    };
  addServerVerbs(program.commandsGroup("Run a server:"));
  addBackupVerbs(program, run);
  addDoctorVerbs(program, run);
  addOperatorVerbs(program, run);
  addGroupVerbs(program.commandsGroup("Host groups:"), run);
  addCampaignVerbs(program.commandsGroup("Set up a campaign:"), run);
  addFileVerbs(program, run);
  addGuestVerbs(program.commandsGroup("Bring people in:"), run);
  addWebhookVerbs(program, run);
  addPlayVerbs(program.commandsGroup("Play:"), run);
  addTableVerbs(program.commandsGroup("Run the table:"), run);
  addReadingVerbs(program.commandsGroup("Look up:"), run);
  addPackageVerbs(program.commandsGroup("Save and check:"), run);
  addTeamVerbs(program.commandsGroup("Teams of models:"), run);
  addTrialVerbs(program, run);
  return program.commandsGroup("Help:").helpCommand(true);
}
