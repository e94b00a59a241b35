import { text } from "node:stream/consumers";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { NewProvider } from "../../../lib/client/group-endpoints.ts";
import { connectToGroup, type GroupOptions } from "../connect.ts";
import { readTextFile } from "../json-file.ts";
import type { Report } from "../output.ts";
import { groupReport } from "./groups.ts";

/** The key comes from a file, since a flag would show in the shell's history and the process list. */
export async function set(options: GroupOptions & Omit<NewProvider, "key"> & { keyFile?: string }): Promise<Report> {
  const { provider, model, url, keyFile } = options;
  if (!keyFile && !url && provider !== "compatible") throw new Error(`${provider} needs a key: give --key-file`);
  const key = keyFile && (await (keyFile === "-" ? text(process.stdin) : readTextFile(keyFile, "--key-file")));
  if (keyFile && !key?.trim()) throw new Error(`--key-file ${keyFile} is empty`);
  const { client, group_id } = await connectToGroup(options);
  const group = await client.call(endpoints.setProvider, { group_id, body: { provider, model, url, key } });
  return groupReport(group, "`turnkeeper provider check` tries it.");
}

export async function check(options: GroupOptions): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const { status, model, findings } = await client.call(endpoints.checkProvider, { group_id });
  if (status === "NOT_SET_UP") throw new Error("the group has no provider of its own: `provider set` gives it one");
  return {
    json: { status: status === "ANSWERS" ? "PASS" : "FAIL", model, findings },
    lines: () => (findings.length ? findings.flatMap(({ detail, mend }) => [detail, mend]) : [`${model} answers.`]),
  };
}

export async function remove(options: GroupOptions): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  return groupReport(await client.call(endpoints.removeProvider, { group_id }));
}
