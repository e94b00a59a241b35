import { once } from "node:events";
import type { Server } from "node:net";

export interface Address {
  host: string;
  port: number;
}

/** Gives the port, which the system chooses if asked for 0. */
export async function listen(server: Server, { host, port }: Address): Promise<number> {
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new Error(`Cannot listen on ${host}:${port} (${error.code}). Choose another --port or --host.`);
  });
  const address = server.address();
  return typeof address === "object" && address ? address.port : port;
}
