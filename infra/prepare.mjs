// Makes a checkout ready to run: installs and builds, each only if needed. It runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STAMP = "dist/.built";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

function fail(message) {
  console.error(message);
  process.exit(1);
}

function run(command, args, failure) {
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(error ? `${command} could not be run: ${error.message}` : failure);
}

function checkNode() {
  const least = readJson("package.json").engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(least, "en", { numeric: true }) < 0)
    fail(`Turnkeeper needs Node.js ${least} or later, and this is ${process.versions.node}. Install a newer Node.js.`);
}

/** npm writes its record of node_modules last, so an interrupted install has none. */
function isInstalled() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson("package-lock.json").packages).every(([path, wanted]) => {
    if (path === "") return true;
    // Optional packages include every other platform's binaries.
    if (!installed[path]) return wanted.optional;
    return installed[path].version === wanted.version && existsSync(path);
  });
}

function isOwnInstall() {
  const { npm_command: command, npm_config_local_prefix: project = "." } = process.env;
  return !["pack", "publish"].includes(command) && realpathSync(project) === realpathSync(".");
}

function filesIn(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
}

/** Differs when any of the files is changed, added or gone. */
function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of files.sort()) {
    const { size, mtimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  return hash.digest("hex");
}

function build() {
  const sources = readJson("tsconfig.json")
    .include.flatMap(filesIn)
    .filter((file) => /\.(tsx?|css|html|svg)$/.test(file) && !file.endsWith(".test.ts"));
  const inputs = fingerprint([...sources, "tsconfig.json", "package.json", "package-lock.json"]);
  const outputs = () => filesIn("dist").filter((file) => file.endsWith(".js"));
  const stamp = () => `${inputs} ${fingerprint(outputs())}`;
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === stamp()) return;

  console.error("Building");
  rmSync(STAMP, { force: true });
  run(process.execPath, ["node_modules/typescript/bin/tsc"], "The build failed.");
  run(process.execPath, ["node_modules/vite/bin/vite.js", "build", "apps/web"], "The web app's build failed.");
  // tsc does not mark its output executable, and `npx turnkeeper` runs the file itself.
  for (const file of Object.values(readJson("package.json").bin)) chmodSync(file, 0o755);
  writeFileSync(STAMP, stamp());
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// npm runs `prepare` after a checkout's own install too, where nothing is packed and a build would only cost time.
const toPack = process.argv.includes("--to-pack");
if (toPack && isOwnInstall()) process.exit(0);
checkNode();
// For an install from git, npm has installed the clone's dependencies already.
if (toPack ? !existsSync("node_modules/typescript") : !isInstalled()) {
  // npm hands --global on to the install that it runs in its clone, which therefore gets no dependencies.
  if (process.env.npm_config_global === "true")
    fail("npm cannot build Turnkeeper in a global install. Run `npm pack` in a clone, and install that tarball.");
  console.error("Installing dependencies. This can take a minute or two, if SQLite has to be compiled.");
  run(
    "npm",
    ["ci", "--include=dev", "--no-audit", "--no-fund"],
    "`npm ci` failed. Where better-sqlite3 has no ready binary, it needs python3, make and a C++ compiler.",
  );
}
build();
