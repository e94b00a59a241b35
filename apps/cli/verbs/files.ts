/** A campaign's books and its primer. */
import { openAsBlob, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { BOOKS } from "../../../lib/campaign/files.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { size, table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { replaceFile, requireIntact, saveAndHash } from "../download.ts";
import type { Output, Report } from "../output.ts";
import { type ErrandOptions, playErrand, turnReport } from "../transaction.ts";

function upload(path: string): Promise<Blob> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file at ${path}`);
  return openAsBlob(path);
}

type Save = (bytes: ReadableStream<Uint8Array>) => Promise<string>;

async function saveAs(
  path: string,
  output: Output,
  download: (save: Save) => Promise<string>,
  expected?: string,
): Promise<Report> {
  const artifact = resolve(path);
  const artifact_sha256 = await replaceFile(artifact, async (file) => {
    const received = await download((bytes) =>
      saveAndHash(bytes, file, (total) => output.progress(`Downloading ${size(total)}`)),
    );
    if (expected) requireIntact(received, expected);
    return received;
  });
  return {
    json: { status: "PASS", artifact, artifact_sha256 },
    lines: () => [`Wrote ${artifact}`, `SHA-256: ${artifact_sha256}`],
  };
}

export async function listBooks(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const { books } = await client.call(endpoints.listBooks, { id: options.campaign });
  const rows = books.map((book) => [book.name, book.public ? "everyone" : "GM", book.sha256]);
  return {
    json: { status: "PASS", books },
    lines: () => (rows.length ? table([["NAME", "READERS", "SHA-256"], ...rows]) : ["No books that you may read."]),
  };
}

export async function putBook(
  options: ErrandOptions & { name?: string },
  output: Output,
  [file = ""]: string[],
): Promise<Report> {
  const { campaign: id, turnId: turn_id } = options;
  const body = await upload(file);
  const book = options.name ?? basename(file);
  const client = await connectToCampaign(options);
  const result = await client.call(endpoints.putBook, {
    id,
    book,
    query: { turn_id },
    body,
    ...output.watch("Uploading"),
  });
  return turnReport(result, `Stored ${book}. A new book is the GM's alone until \`turnkeeper book publish\`.`);
}

export async function getBook(
  options: CampaignOptions & { output: string },
  output: Output,
  [book = ""]: string[],
): Promise<Report> {
  const id = options.campaign;
  const client = await connectToCampaign(options);
  const listed = (await client.call(endpoints.listBooks, { id })).books.find(({ name }) => name === book);
  if (!listed)
    throw new Refusal(
      "not_found",
      `There is no book ${quote(book)} that you may read: \`turnkeeper book list\` names them.`,
    );
  return saveAs(
    options.output,
    output,
    (save) => client.download(endpoints.getBook, { id, book }, save),
    listed.sha256,
  );
}

export async function publishBook(options: ErrandOptions, output: Output, [book = ""]: string[]): Promise<Report> {
  const result = await playErrand(options, output, "/book", { reveal: [{ kind: "file", id: BOOKS + book }] });
  return turnReport(result, `Published ${book}.`);
}

export async function removeBook(options: ErrandOptions, output: Output, [book = ""]: string[]): Promise<Report> {
  const { campaign: id, turnId: turn_id } = options;
  const client = await connectToCampaign(options);
  const result = await client.call(endpoints.removeBook, { id, book, query: { turn_id }, ...output.watch("Removing") });
  return turnReport(result, `Removed ${book}.`);
}

export async function getPrimer(options: CampaignOptions & { output?: string }, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const download = (save: Save) => client.download(endpoints.getPrimer, { id: options.campaign }, save);
  if (options.output !== undefined) return saveAs(options.output, output, download);
  const primer = await download((bytes) => new Response(bytes).text());
  return { json: { status: "PASS", primer }, lines: () => [primer.trimEnd()] };
}

export async function putPrimer(options: ErrandOptions, output: Output, [file = ""]: string[]): Promise<Report> {
  const { campaign: id, turnId: turn_id } = options;
  const body = await upload(file);
  const client = await connectToCampaign(options);
  const result = await client.call(endpoints.putPrimer, { id, query: { turn_id }, body, ...output.watch("Uploading") });
  return turnReport(result, "Replaced the primer.");
}
