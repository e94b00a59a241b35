import { type Command, Option } from "commander";
import { clientVerb, count, groupId, HOSTED, limit, type Run } from "./shared.ts";

const withQuotas = (verb: Command): Command =>
  verb
    .option("--campaigns <count>", 'the most campaigns in play, or "none" for no limit', limit("campaigns"))
    .option("--storage <size>", "the most to store, such as 2GB", limit("storage_bytes"))
    .option("--daily-tokens <count>", "the most model tokens in a day, on the server's keys", limit("daily_tokens"))
    .option("--access-tokens <count>", "the most tokens for GMs, players and spectators", limit("access_tokens"));

const groupVerb = (parent: Command, name: string, description: string): Command =>
  clientVerb(parent, name, description).option(
    "--group <group>",
    "the group's id, which an owner can leave out",
    groupId,
  );

export function addGroupVerbs(program: Command, run: Run): void {
  const groups = () => import("../verbs/groups.ts");
  const group = program.command("group").description("make groups, see what they use, and set their quotas");
  withQuotas(clientVerb(group, "create", "make a group, and show its owner's token"))
    .requiredOption("--name <name>", "what to call it")
    .action(run(async () => (await groups()).create));
  clientVerb(group, "list", "list groups").action(run(async () => (await groups()).list));
  groupVerb(group, "show", "show a group's quotas, and what it has used").action(
    run(async () => (await groups()).show),
  );
  withQuotas(groupVerb(group, "set", "rename a group, or change its quotas"))
    .option("--name <name>", "what to call it")
    .action(run(async () => (await groups()).change));
  clientVerb(group, "move", "put a campaign in a group", HOSTED)
    .requiredOption("--group <group>", 'the group\'s id, or "none"', (text) => (text === "none" ? text : groupId(text)))
    .action(run(async () => (await groups()).move));
  groupVerb(group, "delete", "delete a group that has no campaigns").action(run(async () => (await groups()).remove));

  const owners = () => import("../verbs/owners.ts");
  const owner = program.command("owner").description("create, list and revoke the tokens of a group's owners");
  groupVerb(owner, "create", "issue an owner's token")
    .option("--name <name>", "whose it is")
    .action(run(async () => (await owners()).create));
  groupVerb(owner, "list", "list owners' tokens").action(run(async () => (await owners()).list));
  groupVerb(owner, "revoke", "stop an owner's token from working")
    .argument("<token-id>", "the id that `owner list` shows")
    .action(run(async () => (await owners()).revoke));

  const providers = () => import("../verbs/provider.ts");
  const provider = program.command("provider").description("give a group a model and a key of its own");
  groupVerb(provider, "set", "have one model serve all the group's campaigns")
    .addOption(
      new Option("--provider <name>", "whose it is; compatible is any server that speaks as OpenAI does")
        .choices(["openai", "anthropic", "openrouter", "compatible"])
        .makeOptionMandatory(),
    )
    .requiredOption("--model <model>", "the provider's name for the model")
    .option("--key-file <file>", 'a file with the key, or "-" for standard input')
    .option("--url <url>", "the provider's address, if not its usual one")
    .action(run(async () => (await providers()).set));
  groupVerb(provider, "check", "make one tiny call to the model").action(run(async () => (await providers()).check));
  groupVerb(provider, "remove", "forget the key, and go back to the server's models").action(
    run(async () => (await providers()).remove),
  );

  const campaigns = () => import("../verbs/retire.ts");
  clientVerb(program, "archive", "stop all play in a campaign, and keep it readable", HOSTED).action(
    run(async () => (await campaigns()).archive),
  );
  clientVerb(program, "unarchive", "bring an archived campaign back into play", HOSTED).action(
    run(async () => (await campaigns()).unarchive),
  );
  clientVerb(program, "delete", "delete a campaign for good", HOSTED)
    .option("--yes", "I know that this cannot be undone")
    .action(run(async () => (await campaigns()).remove));

  clientVerb(program, "audit", "see who read secrets, exported, or changed access")
    .option("--campaign <campaign>", "only this campaign's")
    .option("--group <group>", "only this group's", groupId)
    .option("--action <action>", "only one kind, such as secrets_read")
    .option("--limit <count>", "how many of the latest entries", count, 100)
    .action(run(async () => (await import("../verbs/audit.ts")).audit));
}
