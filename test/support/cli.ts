import { execFile } from "node:child_process";
import { CLI } from "./server.ts";

/** Runs a verb as a pipe would, and gives its JSON with the exit code. */
export const cli = (env, ...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } }, (error, stdout) =>
      resolve({ exit: error?.code ?? 0, ...JSON.parse(stdout) }),
    ),
  );

export const envOf = ({ url, token }) => ({ TURNKEEPER_URL: url, TURNKEEPER_TOKEN: token });
