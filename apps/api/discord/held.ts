/** The GM's answers to held turns. */

import { hashJson } from "../../../lib/campaign/hash.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ApiError } from "../../../lib/client/errors.ts";
import type { Resolution } from "../../../lib/client/table-endpoints.ts";
import { type Block, cut, ours, prose, quote, small, strong } from "../../../lib/discord/markup.ts";
import { button, menu, rowsOf } from "../../../lib/discord/parts.ts";
import { rollText } from "../../../lib/telling/changes.ts";
import { previewLines } from "../../../lib/telling/preview.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { deltaIn, OUTCOME_FIELDS } from "./gm.ts";
import { type Action, chosen, type Guest, pressed, type Reply, reply, say } from "./guest.ts";
import { heldOf } from "./suggestions.ts";

type Held = Awaited<ReturnType<typeof heldOf>>[number];

const onHeld =
  (run: (guest: Guest, table: Table, held: Held) => Promise<Reply>) =>
  async (guest: Guest): Promise<Reply> => {
    const table = await guest.as("gm");
    const { subject, text } = guest.interaction;
    const [held, typed] = [await heldOf(table), text("turn")];
    return {
      ...(await run(guest, table, typed ? chosen(held, typed, "held turn") : pressed(held, subject, "held turn"))),
      afterwards: () => guest.stir(),
    };
  };

async function resolve({ client, id }: Table, { turn_id }: Held, body: Resolution): Promise<Reply> {
  const { status } = await client.submit(endpoints.resolveTurn, { id, turn_id, body, wait: 300 });
  return say(status === "COMMITTED" ? "Committed." : "It is in line behind other turns.");
}

const rule = onHeld((guest, table, held) =>
  resolve(table, held, { delta: deltaIn(guest), narration: guest.interaction.text("narration") }),
);

/** So that Approve commits only the draft that it stood under. */
const draftHandle = ({ turn_id, draft }: Held): string => hashJson([turn_id, draft ?? null]).slice(0, 32);

async function draftBlocks(table: Table, { turn_id, draft }: Held): Promise<Block[]> {
  if (!draft) return [];
  const blocks = [
    ours("**The draft**"),
    small(cut(draft.reasoning, 600)),
    ...draft.rolls.map((roll) => strong(`🎲 ${rollText(roll)}`)),
    prose(draft.narration ?? ""),
  ];
  try {
    const preview = await table.client.call(endpoints.previewTurn, { id: table.id, turn_id, body: {} });
    const { open, sealed } = previewLines(preview, table);
    return [...blocks, ...[...open, ...sealed].map((line) => small(`• ${cut(line, 300)}`))];
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return [...blocks, strong(`The rules would refuse it: ${error.message}`)];
  }
}

async function review(table: Table, held: Held): Promise<Reply> {
  const { turn_id, name, reason, draft } = held;
  const buttons = [
    ...(draft ? [button("Approve the draft", "approve", draftHandle(held), true)] : []),
    button("Rule", "rule", turn_id),
    button(draft ? "Draft again" : "Have the team draft", "draft", turn_id),
    button("Reject", "reject", turn_id),
  ];
  return reply([quote(name), small(reason ?? ""), ...(await draftBlocks(table, held))], rowsOf(buttons));
}

export const heldActions = {
  "gm held": {
    async run(guest) {
      const held = await heldOf(await guest.as("gm"));
      return held.length === 0
        ? say("No turn is waiting for you.")
        : reply([ours(`Waiting for you: ${held.length}.`)], [menu("review", "Review one", held)]);
    },
  },
  "gm resolve": { run: rule },
  rule: {
    form: { title: "Your ruling", fields: OUTCOME_FIELDS },
    run: onHeld((guest, table, held) =>
      resolve(table, held, { delta: deltaIn(guest) ?? {}, narration: guest.interaction.text("narration") }),
    ),
  },
  review: { run: onHeld((_, table, held) => review(table, held)) },
  approve: {
    async run(guest) {
      const table = await guest.as("gm");
      const held = (await heldOf(table)).find((one) => draftHandle(one) === guest.interaction.subject);
      if (!held) throw new Refusal("already_settled", "That draft has been dealt with or replaced. Use /gm held.");
      return resolve(table, held, {});
    },
  },
  draft: {
    run: onHeld(async (_, table, { turn_id }) => {
      await table.client.call(endpoints.draftTurn, { id: table.id, turn_id, wait: 300 });
      const drafted = (await heldOf(table)).find(({ id }) => id === turn_id);
      return drafted ? review(table, drafted) : say("The team is still at work. Use `/gm held` in a while.");
    }),
  },
  reject: {
    form: {
      title: "Reject the turn",
      fields: [{ name: "reason", label: "Why? The channel reads this", max: 300, optional: true }],
    },
    run: onHeld(async ({ interaction }, { client, id }, { turn_id }) => {
      await client.call(endpoints.rejectTurn, { id, turn_id, body: { reason: interaction.text("reason") } });
      return say("Rejected.");
    }),
  },
} satisfies Record<string, Action>;
