/** Keeps one store's server process running, and clears up after a run that was killed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "./account.ts";
import { type Address, isListening } from "./address.ts";
import { readIfThere, writePrivate } from "./files.ts";
import { endProcess, livePid, nameProcess } from "./processes.ts";
import type { Program } from "./programs.ts";
import { lastLines, messageOf } from "./run.ts";
import type { Say } from "./store.ts";

export interface Daemon {
  title: string;
  /** For the log and the record of the process, out of the store's own reach. */
  folder: string;
  home: Home;
  program: Program;
  args: string[];
  address: Address;
  stopSignal: NodeJS.Signals;
  /** Removed before each start, when no server is running. */
  staleFiles: string[];
  /** Rejects until the store serves. */
  check(): Promise<void>;
  /** Given the log of a failed start, puts right what it can and says whether to try again. */
  mend(log: string): boolean;
}

/** Long enough to replay a full write-ahead log after a crash. */
const START_PATIENCE = 300_000;

/** Polls `check` while `isRunning` holds. False means that the server ended first. */
export async function untilReady(check: () => Promise<void>, isRunning: () => boolean | Promise<boolean>) {
  const deadline = Date.now() + START_PATIENCE;
  while (await isRunning()) {
    try {
      await check();
      return true;
    } catch (error) {
      // Waiting will not put a wrong password right.
      if (Date.now() > deadline || /password/i.test(messageOf(error))) throw error;
      await sleep(25);
    }
  }
  return false;
}

/** Stops the server that this folder last started, if it still runs. The caller holds the data folder's lock. */
export async function stopRecorded(folder: string, signal: NodeJS.Signals): Promise<void> {
  const record = join(folder, "process");
  const pid = livePid(readIfThere(record), folder);
  if (pid) await endProcess(pid, signal);
  rmSync(record, { force: true });
}

/** Starts the server, starts it again should it crash, and gives the function that stops it. */
export async function keepRunning(daemon: Daemon, say: Say): Promise<() => Promise<void>> {
  let stopping = false;
  let restart = Promise.resolve();
  async function start() {
    const child = await launch(daemon);
    const leave = () => child.kill(daemon.stopSignal);
    process.once("exit", leave);
    child.once("exit", (code, signal) => {
      process.off("exit", leave);
      if (stopping) return;
      if (code === 0) return say(`${daemon.title} was shut down from outside.`);
      say(`${daemon.title} ended (${signal ?? `exit code ${code}`}). Starting it again.`);
      restart = sleep(500)
        .then(() => (stopping ? undefined : start()))
        .catch((error) => say(messageOf(error)));
    });
  }
  await start();
  return async () => {
    if (stopping) return;
    stopping = true;
    await restart;
    await stopRecorded(daemon.folder, daemon.stopSignal);
  };
}

async function launch(daemon: Daemon) {
  const { title, folder, address } = daemon;
  const log = join(folder, "server.log");
  // A server in another container is invisible to the folder's lock, but its socket answers.
  if (await isListening(address)) throw new Error(`Another ${title} is already running on ${folder}.`);
  for (const deadline = Date.now() + 30_000; ; await sleep(200)) {
    for (const file of daemon.staleFiles) rmSync(file, { force: true });
    const child = await spawnServer(daemon, log);
    const isRunning = () => child.exitCode === null && child.signalCode === null;
    try {
      if (await untilReady(daemon.check, isRunning)) return child;
    } catch (error) {
      await stopRecorded(folder, daemon.stopSignal);
      throw new Error(`${title} in ${folder} started but cannot be used: ${messageOf(error)}`);
    }
    const said = readIfThere(log) ?? "";
    if (Date.now() > deadline || !daemon.mend(said))
      throw new Error(`${title} did not start. ${log} ends:\n${lastLines(said)}`);
  }
}

async function spawnServer({ folder, home, program, args }: Daemon, log: string) {
  if (existsSync(log)) renameSync(log, `${log}.1`);
  const output = openSync(log, "a", 0o600);
  // In a process group of its own, Ctrl-C does not reach it: our server drains first, and then stops it.
  const child = home.enter(program.libraries, output, (options) =>
    spawn(program.file, args, { ...options, detached: true }),
  );
  closeSync(output);
  if (child.pid) writePrivate(join(folder, "process"), nameProcess(child.pid, folder) ?? "");
  await once(child, "spawn");
  child.unref();
  return child;
}
