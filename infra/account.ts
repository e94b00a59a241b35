/** Who a private store runs as, and how it reaches its files. PostgreSQL refuses to run as root. */
import type { SpawnOptions } from "node:child_process";
import { closeSync, mkdirSync, openSync, statSync } from "node:fs";
import { run } from "./run.ts";

/** Empty when we are not root: the store then runs as we do. */
export interface Account {
  uid?: number;
  gid?: number;
}

export const isRoot = (): boolean => process.geteuid?.() === 0;

export async function accountFor(home: string): Promise<Account> {
  if (!isRoot()) return {};
  const owner = statSync(home, { throwIfNoEntry: false });
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  const id = async (flag: string, user: string) => Number(await run("/usr/bin/id", [flag, user])) | 0;
  const lookUp = async (user: string) => ({ uid: await id("-u", user), gid: await id("-g", user) });
  return lookUp("postgres")
    .catch(() => lookUp("nobody"))
    .catch(() => ({ uid: 65534, gid: 65534 }));
}

/** The one folder that a store may write to. */
export class Home {
  readonly path: string;
  readonly account: Account;
  /**
   * The path as the store must spell it. Its account may be unable to pass through the folders above, /root for one.
   * So it inherits the folder already open, which needs no permission on them and grants nothing else.
   */
  readonly inside: string;

  private constructor(path: string, account: Account) {
    this.path = path;
    this.account = account;
    this.inside = account.uid !== undefined && process.platform === "linux" ? "/proc/self/fd/3" : path;
  }

  static async make(path: string, account: Account): Promise<Home> {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const home = new Home(path, account);
    await home.handOver(path);
    return home;
  }

  async handOver(path: string): Promise<void> {
    const { uid, gid } = this.account;
    if (uid !== undefined && statSync(path).uid === 0) await run("chown", ["-hR", `${uid}:${gid}`, path], { env: {} });
  }

  /** Lends `start` the options that start a process in this home. It sees none of our environment's secrets. */
  enter<T>(libraries: string | undefined, output: number | "pipe", start: (options: SpawnOptions) => T): T {
    const folder = openSync(this.path, "r");
    try {
      const env = { PATH: "/usr/bin:/bin", LC_ALL: "C", LD_LIBRARY_PATH: libraries };
      return start({ ...this.account, env, cwd: "/", stdio: ["ignore", output, output, folder] });
    } finally {
      closeSync(folder);
    }
  }
}
