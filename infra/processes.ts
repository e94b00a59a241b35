/** Names for processes that can be left in a file: unlike a bare pid, one never comes to mean another process. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** When a process started, or nothing if it has ended. A zombie has ended: in a container, nobody may ever reap it. */
function startOf(pid: number): string | undefined {
  if (process.platform !== "linux") {
    const env = { LC_ALL: "C", TZ: "UTC" };
    const { stdout } = spawnSync("/bin/ps", ["-o", "state=,lstart=", "-p", String(pid)], { encoding: "utf8", env });
    return stdout.trim().match(/^[^Z]\S*\s+(.+)/)?.[1];
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8")} ${fields[19]}`;
  } catch {
    return undefined;
  }
}

/** The name holds for one folder only, so a copy of a folder in use does not lay claim to the original's processes. */
export function nameProcess(pid: number, folder: string): string | undefined {
  const start = startOf(pid);
  const inode = statSync(folder, { throwIfNoEntry: false })?.ino;
  return start && `${pid}-${createHash("sha256").update(`${start} ${inode}`).digest("hex").slice(0, 16)}`;
}

/** The pid of the named process, if it still runs. */
export function livePid(name: string | undefined, folder: string): number | undefined {
  const pid = Number.parseInt(name ?? "", 10);
  return pid > 0 && nameProcess(pid, folder) === name ? pid : undefined;
}

/** Asks a process to end and waits for it. One that has not ended after 30 seconds is killed. */
export async function endProcess(pid: number, signal: NodeJS.Signals): Promise<void> {
  const start = startOf(pid);
  const runs = () => start !== undefined && startOf(pid) === start;
  for (const next of [signal, "SIGKILL"]) {
    try {
      if (runs()) process.kill(pid, next);
    } catch (error) {
      if (runs()) throw error;
    }
    for (const deadline = Date.now() + 30_000; runs() && Date.now() < deadline; ) await sleep(20);
  }
  if (runs()) throw new Error(`Process ${pid} would not stop.`);
}
