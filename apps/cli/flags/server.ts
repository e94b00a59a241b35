import type { Command } from "commander";
import { messageOf } from "../output.ts";

export function addServerVerbs(program: Command): void {
  const verbs = [
    ["serve", "run the API and a worker", ["api", "worker"]],
    ["api", "run the API alone", ["api"]],
    ["worker", "run a worker alone", ["worker"]],
  ] as const;
  for (const [name, description, roles] of verbs) {
    const verb = program
      .command(name)
      .description(description)
      .option("--port <port>", name === "worker" ? "a port to answer health checks on" : "the port to listen on")
      .option("--host <host>", "the address to listen on")
      .option("--data-dir <folder>", "where the server keeps its data");
    verb.action(async (options: { port?: string; host?: string; dataDir?: string }) => {
      try {
        await (await import("../roles.ts")).runRoles([...roles], options);
      } catch (error) {
        // A failed start may leave connections open, which would keep the process alive.
        process.stderr.write(`turnkeeper: ${messageOf(error)}\n`, () => process.exit(2));
      }
    });
  }
}
