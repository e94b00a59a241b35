/** Where a private store listens. */
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { readIfThere, writePrivate } from "./files.ts";
import { succeeds } from "./run.ts";

export const LOOPBACK = "127.0.0.1";

export type Address = { path: string } | { host: string; port: number };

/** A Unix socket, which is faster, unless its path would be longer than every system allows. */
export async function chooseAddress(folder: string, socket: string): Promise<Address> {
  return Buffer.byteLength(socket) <= 100 ? { path: socket } : { host: LOOPBACK, port: await keptPort(folder) };
}

/** The port of the last start if it is free, so that processes which joined the store find it again. */
export async function keptPort(folder: string): Promise<number> {
  const file = join(folder, "port");
  const port = await tryPort(Number(readIfThere(file) ?? 0)).catch(() => tryPort(0));
  writePrivate(file, String(port));
  return port;
}

async function tryPort(port: number): Promise<number> {
  const server = createServer().listen(port, LOOPBACK);
  await once(server, "listening");
  const address = server.address();
  await once(server.close(), "close");
  if (address === null || typeof address === "string") throw new Error("No loopback port is free.");
  return address.port;
}

export async function isListening(address: Address): Promise<boolean> {
  const socket = connect(address);
  return succeeds(once(socket, "connect")).finally(() => socket.destroy());
}
