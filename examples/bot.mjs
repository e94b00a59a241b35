// A chat bot in miniature. Each line of input stands for a message in your chat, as `USER: TEXT`:
//
//   north: !join Ila        south: !status        north: I open the door.
//
// Run it with TURNKEEPER_URL, CAMPAIGN, and the TURNKEEPER_TOKEN that `turnkeeper integration create` gave.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { ApiError, Client, canonical, endpoints } from "turnkeeper/client";

const { TURNKEEPER_URL: url, TURNKEEPER_TOKEN: token, CAMPAIGN: id } = process.env;
const bot = new Client({ url, token });

async function answer({ messageId, user, text }) {
  const player = bot.for(user);
  const [, command, rest] = text.match(/^!(\w+) *(.*)/) ?? [];
  if (command === "join") {
    await player.call(endpoints.join, { id, body: { name: user, new_character: { name: rest } } });
    return `${rest} sits down.`;
  }
  if (command === "roll") {
    const { rolls } = await player.call(endpoints.roll, { id, body: { turn_id: messageId, dice: rest } });
    return rolls[0].shown;
  }
  if (command) return canonical((await player.call(endpoints.runCommand, { id, name: command })).content);
  // The message's id names the turn, so a message that is delivered twice is played once.
  const turn = await player.submit(endpoints.playTurn, { id, body: { turn_id: messageId, declaration: text } });
  return turn.narration ?? `That turn is ${turn.status}.`;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [, user, text] = line.match(/^([^:]+): *(.+)/) ?? [];
  if (!user) continue;
  try {
    console.log(await answer({ messageId: randomUUID(), user, text }));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    console.log(`Refused: ${error.message}`);
  }
}
