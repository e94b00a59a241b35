/** Committed turns a second, beside the peer. */
import { randomUUID } from "node:crypto";
import { alternating, median, ratio, report, type Timing, times } from "./measure.ts";
import { type Server, withPeer } from "./server.ts";
import { CLIENTS, crowd, openTable, openTables, Player } from "./table.ts";

const ROUNDS = 5;

const peerTable = () => ({ id: randomUUID(), token: "", turns: 0 });

export const throughput = (server: Server): Promise<void> =>
  withPeer(server, async (peer) => {
    const [tables, streams, shared] = [
      await openTables(server, CLIENTS),
      times(CLIENTS, peerTable),
      await openTable(server),
    ];
    const [ours, theirs, together]: [Timing[], Timing[], Timing[]] = [[], [], []];
    await crowd(server, tables, 10_000);
    await crowd(peer, streams, 5000);
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await crowd(server, tables, 8000));
      theirs.push(await crowd(peer, streams, 4000));
      together.push(
        await crowd(
          server,
          times(CLIENTS, () => shared),
          4000,
        ),
      );
    }
    report(`${CLIENTS} clients on ${CLIENTS} campaigns`, median(ours));
    report("the same, on the peer", median(theirs));
    ratio("turns a second, against the peer", median(ours).perSecond, median(theirs).perSecond);
    report(`${CLIENTS} clients on one campaign`, median(together));

    const players = [new Player(server, await openTable(server)), new Player(peer, peerTable())];
    const [one, other] = await alternating(
      players.map((player) => () => player.playTurn()),
      1500,
    );
    if (!one || !other) return;
    report("one client", one);
    report("one client, on the peer", other);
    ratio("median, against the peer", one.p50, other.p50);
    await Promise.all(players.map((player) => player.close()));
  });
