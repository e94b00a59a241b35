/** What Linux says that a process has used. */
import { readFileSync } from "node:fs";

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** `VmRSS` is now, and `VmHWM` is the peak. */
export const megabytes = (pid: number, measure: "VmRSS" | "VmHWM"): number =>
  Number(read(pid, "status").match(`${measure}:\\s+(\\d+)`)?.[1]) / 1024;

export const childrenOf = (pid: number): number[] =>
  read(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);

/** Of the process and its living descendants, which for the server include its private stores. */
export function cpuMs(pid: number): number {
  const [user, system] = read(pid, "stat").replace(/.*\) /s, "").split(" ").slice(11, 13);
  return childrenOf(pid).reduce((sum, child) => sum + cpuMs(child), 10 * (Number(user) + Number(system)));
}

export const commandOf = (pid: number): string => read(pid, "cmdline");
