/** Unpacks a Debian package and the libraries that it lacks into a folder. Nothing is installed, and root is not needed. */
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Need, newestFirst } from "./programs.ts";
import { run } from "./run.ts";

/** The server's own packages and shared libraries; not service scripts, Perl, or the 100 MB that only JIT uses. */
const WANTED = /^(postgresql-\d+$|(redis|valkey)-|lib(?!llvm|z3|.*perl))/;

export async function fetchWithApt(need: Need, target: string, scratch: string): Promise<void> {
  // The system's package lists may be empty, as in most containers, or name files that the mirror has dropped.
  const folder = await download(need, [], join(scratch, "first")).catch(async () =>
    download(need, await privateLists(scratch), join(scratch, "second")),
  );
  for (const file of readdirSync(folder)) await run("dpkg", ["-x", join(folder, file), target]);
}

async function download(need: Need, settings: string[], folder: string): Promise<string> {
  mkdirSync(folder);
  const options = { cwd: folder, env: { ...process.env, LC_ALL: "C" } };
  const apt = (tool: string, ...args: string[]) => run(tool, [...settings, ...args], options);
  const offered = (await apt("apt-cache", "pkgnames", need.apt.prefix)).split("\n");
  const [name] = offered.filter((offer) => need.apt.pattern.test(offer)).sort(newestFirst);
  if (!name) throw new Error("it has no such package");
  const plan = await apt("apt-get", "install", "--simulate", "--no-install-recommends", name);
  const missing = (plan.match(/(?<=^Inst )\S+/gm) ?? []).filter((other) => WANTED.test(other));
  await apt("apt-get", "download", ...new Set([name, ...missing]));
  return folder;
}

async function privateLists(scratch: string): Promise<string[]> {
  const lists = join(scratch, "lists");
  mkdirSync(join(lists, "partial"), { recursive: true });
  // The hooks of an update tidy the system's caches and wake its services.
  const config = join(scratch, "apt.conf");
  const hooks = ["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"];
  writeFileSync(config, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(""));
  const settings = ["-c", config, "-o", `Dir::State::Lists=${lists}`, "-o", `Dir::Cache=${scratch}`];
  await run("apt-get", [...settings, "update"]);
  return settings;
}
