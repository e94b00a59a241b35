import { readFile } from "node:fs/promises";
import { canonical } from "../../../lib/campaign/json.ts";
import { verifyReceipt } from "../../../lib/evidence/compatibility.ts";
import { readJsonFile } from "../json-file.ts";
import { messageOf, type Output, type Report } from "../output.ts";

async function given(path: string | undefined, flag: string): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  return readFile(path).catch((error: unknown) => {
    throw new Error(`cannot read ${flag} ${path}: ${messageOf(error)}`);
  });
}

export async function verifyCompatibility(
  options: { tarball?: string; lockfile?: string },
  _: Output,
  [file = ""]: string[],
): Promise<Report> {
  const verdict = verifyReceipt(JSON.parse(canonical(await readJsonFile(file, "the receipt"))), {
    tarball: await given(options.tarball, "--tarball"),
    lockfile: await given(options.lockfile, "--lockfile"),
  });
  return {
    json: verdict,
    lines: () => [
      ...verdict.errors.map((error) => `error: ${error}`),
      ...verdict.unchecked.map((what) => `The ${what} was not checked: give --${what}.`),
      verdict.status,
    ],
  };
}
