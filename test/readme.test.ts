import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { envOf } from "./support/cli.ts";
import { CLI, startServer } from "./support/server.ts";

test("the README's commands work as they are written", async () => {
  const [server, cwd] = [await startServer(), mkdtempSync(join(tmpdir(), "turnkeeper-test-"))];
  onTestFinished(() => server.stop().then(() => rmSync(cwd, { recursive: true })));
  const readme = readFileSync(join(import.meta.dirname, "../README.md"), "utf8").replaceAll("\\\n", "");
  // `play` needs a terminal, and has tests of its own.
  const commands = [...readme.matchAll(/npx turnkeeper ((?!play)[^`\n]+)/g)].map(([, rest]) => rest);
  const answers = [];
  for (const command of commands) {
    const line = command.replace(/\bID\b/, answers[0]?.id).replace("campaign.zip", "first-night.zip");
    const env = { ...process.env, ...envOf(server), NODE: process.execPath, CLI };
    answers.push(JSON.parse((await promisify(execFile)("sh", ["-c", `"$NODE" "$CLI" ${line}`], { cwd, env })).stdout));
  }
  expect(commands.map((command) => command.split(" ")[0])).toEqual([
    "create",
    "turn",
    "command",
    "export",
    "import",
    "token",
    "group",
  ]);
  expect(JSON.stringify(answers[2])).toContain("The lamp is lit.");
  expect(answers[4].state_head).toBe(answers[1].state_head);
});
