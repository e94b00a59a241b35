import { type SpawnOptions, spawn } from "node:child_process";

/** Runs a command to its end and gives what it printed. A failure carries the end of its output. */
export function run(command: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], timeout: 600_000, ...options });
    let output = "";
    let errors = "";
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      errors += text;
    });
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (code === 0) resolve(output);
      else reject(new Error(`${command} failed (${signal ?? `exit code ${code}`}): ${lastLines(errors || output)}`));
    });
  });
}

export const succeeds = (attempt: Promise<unknown>): Promise<boolean> =>
  attempt.then(
    () => true,
    () => false,
  );

export const lastLines = (text: string): string => text.trim().split("\n").slice(-8).join("\n");

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
