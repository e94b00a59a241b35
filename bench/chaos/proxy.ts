/** Stands between the product and one store, on loopback, so that the network between them can fail. */
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { type Address, LOOPBACK } from "../../infra/address.ts";

export type StoreProxy = Awaited<ReturnType<typeof startProxy>>;

/** Gives the port. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("No loopback port is free.");
  return address.port;
}

function addressOf({ searchParams, hostname, port }: URL): Address {
  const folder = searchParams.get("host");
  const path = folder ? `${folder}/.s.PGSQL.${port}` : searchParams.get("path");
  return path ? { path } : { host: hostname, port: Number(port) };
}

export async function startProxy(storeUrl: string) {
  const url = new URL(storeUrl);
  const address = addressOf(url);
  const sockets = new Set<Socket>();
  const links = new Map<Socket, Socket>();
  let cut = false;

  const server = createServer({ noDelay: true }, (near) => {
    if (cut) return near.destroy();
    const far = connect(address);
    sockets.add(near);
    links.set(near, far);
    for (const socket of [near, far]) socket.on("error", () => {});
    near.on("close", () => {
      sockets.delete(near);
      links.delete(near);
      far.destroy();
    });
    far.on("close", () => links.delete(near) && near.destroySoon());
    near.pipe(far).pipe(near);
  });
  url.host = `${LOOPBACK}:${await listen(server)}`;
  for (const name of ["host", "path"]) url.searchParams.delete(name);

  return {
    url: url.href,
    links: () => links.size,
    /** Drops every connection, and turns new ones away until the function that it gives is called. */
    cutOff() {
      cut = true;
      for (const near of links.keys()) near.destroy();
      return () => {
        cut = false;
      };
    },
    /** Closes the store's end only. The product's end stays open for good, and whatever it says is lost. */
    halfOpen(choose: () => boolean = () => true) {
      for (const [near, far] of links) {
        if (!choose()) continue;
        links.delete(near);
        near.unpipe(far).resume();
        far.unpipe(near).destroy();
      }
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
