/** The GM's tools. Every reply is private, and what commits reaches the channel as any other turn does. */
import { buffer } from "node:stream/consumers";
import type { Json } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { readJson, readShape } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { NewExport } from "../../../lib/client/shapes.ts";
import { prose } from "../../../lib/discord/markup.ts";
import { size } from "../../../lib/telling/text.ts";
import { typedSecret } from "../../../lib/telling/turn.ts";
import { rollIn } from "./acting.ts";
import { type Action, chosen, type Guest, type Reply, reply, say } from "./guest.ts";
import { linkToWeb } from "./seating.ts";
import { playersOf, sealedOf } from "./suggestions.ts";

export const OUTCOME_FIELDS = [
  { name: "narration", label: "What happens?", max: 4000 },
  { name: "delta", label: "What changes, as a JSON delta", max: 4000, optional: true as const },
];

export function deltaIn({ interaction, services }: Guest): Json | undefined {
  const text = interaction.text("delta");
  return text === undefined ? undefined : readJson(text, "delta", services.limits.deltaDepth);
}

async function commit(
  guest: Guest,
  declaration: string,
  delta: Json,
  done: string,
  narration?: string,
): Promise<Reply> {
  const { client, id } = await guest.as("gm");
  const body = { turn_id: guest.turnId, declaration, delta, narration };
  // A wait with no end could outlast the reply's token, and leave it thinking.
  const { status } = await client.submit(endpoints.playTurn, { id, body, wait: 300 });
  const isDone = status === "COMMITTED" || status === "IDEMPOTENT_REPLAY";
  return { ...say(isDone ? done : "It is in line behind other turns."), afterwards: () => guest.stir() };
}

const secretIn = ({ turnId, interaction: { text } }: Guest) => typedSecret(turnId, text("secret"), text("terms"));

const seatIn = async (guest: Guest): Promise<string> =>
  chosen(await playersOf(await guest.as("gm")), guest.interaction.text("player") ?? "", "player").id;

const sealedIn = async (guest: Guest) =>
  chosen(await sealedOf(await guest.as("gm")), guest.interaction.text("sealed") ?? "", "secret").ref;

export const gmActions = {
  "gm narrate": {
    form: { title: "Narrate", fields: OUTCOME_FIELDS },
    run: (guest) => commit(guest, "/narrate", deltaIn(guest) ?? {}, "Told.", guest.interaction.text("narration")),
  },
  "gm roll": {
    async run(guest) {
      const roll = rollIn(guest);
      if (!guest.interaction.text("player")) return commit(guest, "/roll", { rolls: [roll] }, "Rolled.");
      return commit(guest, "/request", { ask_rolls: [{ seat: await seatIn(guest), ...roll }] }, "Asked.");
    },
  },
  "gm seal": {
    run: (guest) =>
      commit(guest, "/seal", { seal: [secretIn(guest)] }, "Sealed. The log holds only a commitment to it."),
  },
  "gm reveal": { run: async (guest) => commit(guest, "/reveal", { reveal: [await sealedIn(guest)] }, "Revealed.") },
  "gm whisper": {
    async run(guest) {
      const { text } = guest.interaction;
      const seat = await seatIn(guest);
      if (!text("secret") === !text("sealed"))
        throw new Refusal("invalid_request", "Give either something to say, or a secret that is sealed already.");
      const secret = text("secret") ? secretIn(guest) : undefined;
      const whisper = [{ sealed_id: secret?.sealed_id ?? (await sealedIn(guest)), seat }];
      // The log is public, so it says no more than it does of any other secret.
      return commit(guest, "/seal", { seal: secret && [secret], whisper }, "Whispered. The table is not told to whom.");
    },
  },
  "gm undo": {
    run: (guest) => commit(guest, "/undo", { undo: { reason: guest.interaction.text("reason") ?? "" } }, "Taken back."),
  },
  "gm export": {
    async run(guest) {
      const { client, id } = await guest.as("gm");
      const { fileLimit, text } = guest.interaction;
      const { export_id, audience, artifact_bytes, state_head, warnings } = await client.call(
        endpoints.exportCampaign,
        { id, body: readShape(NewExport, { audience: text("audience") }) },
      );
      if (artifact_bytes > fileLimit)
        throw new Refusal(
          "too_large",
          `The package is ${size(artifact_bytes)}, which is more than Discord takes here. Use /gm web, and export it there.`,
        );
      const data = await client.download(endpoints.downloadExport, { id, export_id }, buffer);
      const whose =
        audience === "gm"
          ? "This package holds every secret."
          : "This package holds no secrets, and players can verify it.";
      return {
        ...reply([whose, ...warnings].map(prose)),
        files: [{ name: `campaign-${state_head.slice(-12)}.zip`, contentType: "application/zip", data }],
      };
    },
  },
  "gm web": { run: async (guest) => linkToWeb(await guest.as("gm")) },
} satisfies Record<string, Action>;
