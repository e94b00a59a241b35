/** A stand-in for Discord on loopback. It signs what it sends, and notes in `faults` every documented limit that is broken. */
import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { choiceFaults, commandFaults, messageFaults, modalFaults } from "./discord-limits.ts";

const [APP, BOT_TOKEN, EPHEMERAL] = ["100000000000000001", "stand-in-bot-token", 64];
const BUCKET = { size: 5, ms: 300 };

let count = 0n;
export const snowflake = () => `${((BigInt(Date.now()) - 1420070400000n) << 22n) + count++}`;

async function bodyOf(request) {
  const [bytes, type] = [await buffer(request), request.headers["content-type"]];
  if (!type?.startsWith("multipart")) return { body: JSON.parse(bytes), files: [] };
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  return { body: JSON.parse(form.get("payload_json")), files: [Buffer.from(await form.get("files[0]").arrayBuffer())] };
}

export async function startDiscord() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const [tokens, buckets, messages] = [new Map(), new Map(), []];
  const discord = {
    faults: [],
    commands: [],
    messages,
    /** Where interactions are sent. */
    endpoint: "",
    /** Called with each request. It may hold it up, or give "429", a status to fail with, or "lose" to act on it and never answer. */
    meddle: (_request) => undefined,
    /** All that has ever been on this person's screen. With nobody, what the whole channel has seen. */
    seenBy: (person = undefined) =>
      JSON.stringify(messages.filter(({ only }) => !only || only === person?.id).map(({ versions }) => versions)),
    /** As if fifteen minutes had passed. */
    ageTokens() {
      for (const token of tokens.values()) token.expired = true;
    },
  };
  const fault = (...faults) => discord.faults.push(...faults);

  function write(message, body, files = []) {
    fault(...messageFaults(body));
    message.versions.push(body);
    return Object.assign(message, { content: body.content, components: body.components ?? [], files });
  }
  function create(channel, more) {
    messages.push({ id: snowflake(), channel, versions: [], content: "", components: [], ...more });
    return messages.at(-1);
  }

  function byToken(method, token, isOriginal, { body, files }) {
    const known = tokens.get(token);
    if (known?.refused) fault("a token was used again after it was refused");
    if (!known?.reply) fault("a token was used before the first response");
    if (!known?.reply || known.expired) {
      if (known) known.refused = true;
      return [401, { code: 50027, message: "Invalid Webhook Token" }];
    }
    if (method === "PATCH" && isOriginal) return [200, write(known.reply, body, files)];
    if (known.reply.versions.length === 0)
      fault("a follow-up came straight after a deferral, so its flags are ignored");
    return [200, write(create(known.channel, { only: body.flags & EPHEMERAL ? known.user : undefined }), body)];
  }

  function route({ method, url, headers }, sent) {
    const [, kind, id, ...rest] = new URL(url, "http://any").pathname
      .replace(/^\/api(\/v10)?/, "")
      .split("/")
      .map(decodeURIComponent);
    if (!headers["user-agent"]?.startsWith("DiscordBot (")) fault("the User-Agent is not a bot's");
    if (kind === "webhooks" && id === APP) return byToken(method, rest[0], rest[2] === "@original", sent);
    const { body } = sent;
    if (kind === "webhooks") {
      if (body.components || !url.includes("wait=true")) fault("a plain webhook takes no buttons, and needs wait=true");
      return rest[0] === "deleted" ? [404, { code: 10015 }] : [200, write(create(id), body)];
    }
    if (headers.authorization !== `Bot ${BOT_TOKEN}`) return [401, { code: 0, message: "401: Unauthorized" }];
    if (kind === "applications") {
      fault(...body.flatMap(commandFaults));
      discord.commands = body;
      return [200, body];
    }
    if (method === "PATCH")
      return [
        200,
        write(
          messages.find((message) => message.id === rest[1] && message.channel === id),
          body,
        ),
      ];
    if (!body.enforce_nonce || body.nonce.length > 25) fault("a post has no usable nonce");
    return [200, messages.find(({ nonce }) => nonce === body.nonce) ?? write(create(id, { nonce: body.nonce }), body)];
  }

  const server = createServer(async (request, response) => {
    const sent = await bodyOf(request).catch(() => undefined);
    if (!sent) return;
    const key = request.method + request.url.replace(/\/messages.*|\?.*/, "");
    if (!(buckets.get(key)?.until > Date.now())) buckets.set(key, { until: Date.now() + BUCKET.ms, left: BUCKET.size });
    const bucket = buckets.get(key);
    if (bucket.told429) fault("a 429 was not waited out");
    const meddling = await discord.meddle({ method: request.method, url: request.url, ...sent });
    const limited = meddling === "429" || bucket.left === 0;
    Object.assign(bucket, limited ? { left: 0, told429: true } : { left: bucket.left - 1 });
    const seconds = (Math.max(0, bucket.until - Date.now()) + 20) / 1000;
    const failed = typeof meddling === "number" && [meddling, { code: 0, message: "Refused" }];
    const [status, answer] = limited ? [429, { retry_after: seconds, global: false }] : failed || route(request, sent);
    if (meddling === "lose") return;
    response.writeHead(status, {
      "content-type": "application/json",
      "x-ratelimit-bucket": request.method,
      "x-ratelimit-limit": BUCKET.size,
      "x-ratelimit-remaining": bucket.left,
      "x-ratelimit-reset-after": seconds,
      ...(limited && { "retry-after": seconds }),
    });
    response.end(JSON.stringify({ ...answer, files: undefined, versions: undefined }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/api`;

  function post(payload, { timestamp = `${Math.floor(Date.now() / 1000)}`, key = privateKey, tamper = "" } = {}) {
    const body = JSON.stringify(payload);
    const headers = {
      "x-signature-timestamp": timestamp,
      "x-signature-ed25519": sign(null, Buffer.from(timestamp + body), key).toString("hex"),
    };
    return fetch(`${discord.endpoint}/v1/discord/interactions`, { method: "POST", headers, body: body + tamper });
  }

  /** Gives the reply's message, which goes on changing, or else the modal or the choices. `again` delivers it once more. */
  async function interact(person, channel, type, data) {
    const member = { permissions: person.manager ? "32" : "0", user: { id: person.id, username: person.name } };
    const payload = {
      id: snowflake(),
      application_id: APP,
      type,
      token: randomUUID(),
      guild_id: channel.guild,
      channel: { id: channel.id, type: channel.type },
      app_permissions: channel.permissions,
      member,
      data,
    };
    const known = { user: person.id, channel: channel.id };
    tokens.set(payload.token, known);
    const began = Date.now();
    const { type: kind, data: answer } = await (await post(payload)).json();
    if (Date.now() - began > 3000) fault("the first response took more than 3 s");
    if (kind === 8 || kind === 9) {
      fault(...(kind === 8 ? choiceFaults(answer.choices) : modalFaults(answer)));
      if (type === 5) fault("a modal answered a modal");
      create(channel.id, { only: person.id, versions: [answer] });
      return answer.choices ?? answer;
    }
    known.reply = create(channel.id, {
      only: answer.flags & EPHEMERAL ? person.id : undefined,
      deferred: kind === 5,
      interaction: payload.id,
      again: () => post(payload),
    });
    return kind === 4 ? write(known.reply, answer) : known.reply;
  }

  /** Only a registered command with registered options can be typed. */
  function commandData(line, values, focused = undefined) {
    const [name, sub] = line.split(" ");
    const command = discord.commands.find((one) => one.name === name);
    const { options: takes = [] } = sub ? command.options.find((one) => one.name === sub) : command;
    const options = Object.entries(values).map(([option, value]) => ({
      name: option,
      type: takes.find((one) => one.name === option).type,
      value,
      focused: option === focused || undefined,
    }));
    return { name, options: sub ? [{ type: 1, name: sub, options }] : options };
  }

  function channel({ guild = snowflake(), type = 0, permissions = `${(1n << 10n) | (1n << 11n) | (1n << 38n)}` } = {}) {
    const place = {
      id: snowflake(),
      guild,
      type,
      permissions,
      /** What everybody sees in it now. */
      shown: () => messages.filter((message) => message.channel === place.id && !message.only),
      person(name, { manager = false, id = snowflake() } = {}) {
        const person = { id, name, manager };
        const act = (kind, data) => interact(person, place, kind, data);
        const partOf = (message, test) => message.components.flatMap((row) => row.components).find(test);
        return Object.assign(person, {
          run: (line, values = {}) => act(2, commandData(line, values)),
          type: (line, option, text) => act(4, commandData(line, { [option]: text }, option)),
          press: (message, label) =>
            act(3, { custom_id: partOf(message, (part) => part.label?.includes(label)).custom_id }),
          pick(message, label) {
            const { custom_id, options } = partOf(message, (part) => part.options);
            return act(3, { custom_id, values: [options.find((option) => option.label.includes(label)).value] });
          },
          fill: ({ custom_id, components }, values) =>
            act(5, {
              custom_id,
              components: components.map(({ component }) => ({
                type: 18,
                component: { type: 4, custom_id: component.custom_id, value: values[component.custom_id] ?? "" },
              })),
            }),
        });
      },
    };
    return place;
  }

  return Object.assign(discord, {
    url,
    post,
    channel,
    env: {
      DISCORD_PUBLIC_KEY: Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url").toString("hex"),
      DISCORD_APPLICATION_ID: APP,
      DISCORD_BOT_TOKEN: BOT_TOKEN,
      DISCORD_API_URL: url,
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}
