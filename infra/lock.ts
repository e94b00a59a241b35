/**
 * A lock between processes that is free the moment its holder dies, and is not lost while the machine sleeps, as one
 * kept by heartbeat would be. Each contender leaves a claim and then looks for others, so two can never both win.
 */
import { randomBytes, randomInt } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { livePid, nameProcess } from "./processes.ts";

/** Takes the lock that `folder` stands for and gives its release. After `patience` ms it throws `busy`'s message. */
export async function takeLock(folder: string, patience: number, busy: (pid: number) => string): Promise<() => void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const own = `${nameProcess(process.pid, folder)}.${randomBytes(4).toString("hex")}`;
  const release = () => rmSync(join(folder, own), { force: true });
  const deadline = Date.now() + patience;
  for (;;) {
    writeFileSync(join(folder, own), "");
    const others = readdirSync(folder).filter((claim) => claim !== own);
    const holder = others.map((claim) => livePid(claim.split(".")[0], folder)).find(Boolean);
    if (holder === undefined) {
      for (const claim of others) rmSync(join(folder, claim), { force: true });
      return release;
    }
    release();
    if (Date.now() > deadline) throw new Error(busy(holder));
    await sleep(randomInt(20, 120));
  }
}
