import { expect } from "vitest";

export const NO_WAIT = { prefer: "wait=0" };

export const spend = (amount, account = "coin") => ({ account, amount: -amount, unit: account, memo: "Spent" });
export const earn = (amount, account = "coin") => ({ account, amount, unit: account, memo: "Earned" });

/** One campaign's routes, called as `api` is. */
export function tableAt(api, id) {
  const path = `/v1/campaigns/${id}`;
  const turnPath = (turnId) => `${path}/turns/${encodeURIComponent(turnId)}`;
  const table = {
    id,
    path,
    api,
    get: (rest, headers = {}) => api.get(path + rest, headers),
    post: (rest, body = undefined, headers = {}) => api.post(path + rest, body, headers),
    play: (turn_id, delta = {}, more = {}, headers = {}) =>
      table.post("/turns", { turn_id, declaration: "I look around.", delta, ...more }, headers),
    /** Plays a turn that must commit, and gives its result. */
    async commit(turnId, delta = {}, more = {}) {
      const { body } = await table.play(turnId, delta, more);
      expect(body).toMatchObject({ status: "COMMITTED" });
      return body;
    },
    turn: async (turnId) => (await api.get(turnPath(turnId))).body,
    withdraw: (turnId) => api.delete(turnPath(turnId)),
    command: async (name) => (await table.get(`/commands/${name}?limit=1000`)).body.content,
    log: async () => (await table.get("/transactions?limit=1000")).body.transactions,
    turnIds: async () => (await table.log()).slice(1).map((entry) => entry.turn_id),
    head: async () => (await table.get("")).body.state_head,
    verify: async () => (await table.post("/verify")).body,
    /** The same table with a new token. */
    async as(role, more = {}) {
      const { body } = await table.post("/tokens", { role, ...more });
      expect(body).toHaveProperty("token");
      return { ...tableAt(api.as(body.token), id), seat: body.seat, tokenId: body.token_id };
    },
    /** The same table and token, through another process. */
    via: (other) => tableAt(other.as(api.token), id),
    async exportZip(body = {}) {
      const exported = await table.post("/exports", body);
      expect(exported.body).toHaveProperty("download_url");
      return (await api.get(exported.body.download_url)).bytes;
    },
  };
  return table;
}

export async function newTable(api, genesis = {}) {
  const created = await api.post("/v1/campaigns", { title: "The weir", genesis });
  expect(created.body).toHaveProperty("id");
  return tableAt(api, created.body.id);
}

/** A group, with the API as its owner calls it. */
export async function newGroup(operator, quotas = {}) {
  const { body } = await operator.post("/v1/groups", { name: "Thursday club", quotas });
  expect(body).toHaveProperty("token");
  const [owner, path] = [operator.as(body.token), `/v1/groups/${body.group_id}`];
  return { id: body.group_id, path, owner, usage: async () => (await owner.get(path)).body.usage };
}

export const sendZip = (api, zip, headers = {}) =>
  api.post("/v1/campaigns/import", zip, { "content-type": "application/zip", ...headers });

export async function importTable(api, zip) {
  const imported = await sendZip(api, zip);
  expect(imported.body).toHaveProperty("id");
  expect(imported.status).toBe(201);
  return { ...tableAt(api, imported.body.id), warnings: imported.body.warnings };
}

/** Follows a table's event stream. `events` fills as they come, and `ended` settles when the server ends it. */
export async function follow(table, headers = {}) {
  const stop = new AbortController();
  const response = await fetch(`${table.api.url}${table.path}/events`, {
    headers: { authorization: `Bearer ${table.api.token}`, ...headers },
    signal: stop.signal,
  });
  const stream = { status: response.status, text: "", events: [], close: () => stop.abort() };
  const ended = (async () => {
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      stream.text += text;
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) {
        const fields = Object.fromEntries(block.split("\n").map((line) => line.match(/^(\w*): ?(.*)$/s).slice(1)));
        if (fields.data) stream.events.push({ id: Number(fields.id), ...JSON.parse(fields.data) });
      }
    }
  })().catch(() => {});
  return Object.assign(stream, { ended });
}
