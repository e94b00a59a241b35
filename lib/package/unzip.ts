import { createWriteStream } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { crc32 } from "node:zlib";
import yauzl, { type ZipFile } from "yauzl";
import { Digest } from "./digest.ts";
import { PackageError, quoteNames } from "./error.ts";
import { type Member, type Members, type PackageLimits, selectMembers } from "./members.ts";
import { checkInflatable, listZip, type ZipListed } from "./zip-listing.ts";
import { BoundedReader } from "./zip-reader.ts";

const GET_ANOTHER = "Download it again, or zip the package again from its folder.";

// Names and sizes are checked here rather than by yauzl, so that a refusal can say which member and why.
const OPEN_OPTIONS = { autoClose: false, decodeStrings: false, validateEntrySizes: false };

/** Unpacks to numbered files in `scratchDir`, which the caller removes afterwards, after a refusal too. */
export async function unzipPackage(zipFile: string, scratchDir: string, limits: PackageLimits): Promise<Members> {
  const handle = await open(zipFile);
  try {
    const { size } = await handle.stat();
    const zip = await yauzl
      .fromRandomAccessReaderPromise(new BoundedReader(zipFile, handle, size), size, OPEN_OPTIONS)
      .catch(refuse("The file is not a ZIP, or is truncated"));
    const listing = await listZip(zip, limits).catch(refuse("The ZIP's list of members cannot be read"));
    const { kept, warnings } = selectMembers(listing, limits);
    checkInflatable([...kept.values()]);
    await mkdir(scratchDir, { recursive: true });
    const files = new Map<string, Member>();
    for (const [path, member] of kept) {
      const file = join(scratchDir, String(files.size));
      files.set(path, await extract(zip, member, file).catch(refuse(`${quoteNames(member.name)} is damaged`)));
    }
    return { files, warnings };
  } finally {
    await handle.close();
  }
}

async function extract(zip: ZipFile, member: ZipListed, file: string): Promise<Member> {
  const digest = new Digest();
  const source = await zip.openReadStreamPromise(member.entry);
  await pipeline(source, asDeclared(member), digest, createWriteStream(file, { flags: "wx" }));
  return { file, ...digest.result() };
}

/** Holds a member to its declared size and CRC-32, stopping at the first chunk too many. */
function asDeclared({ name, size, entry }: ZipListed): Transform {
  let seen = 0;
  let crc = 0;
  const fail = (cause: string) => new PackageError(`${quoteNames(name)} ${cause}. ${GET_ANOTHER}`);
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      seen += chunk.length;
      if (seen > size) return done(fail(`unpacks to more than the ${size} bytes it declares, as in a ZIP bomb`));
      crc = crc32(chunk, crc);
      done(null, chunk);
    },
    flush(done) {
      if (seen < size) return done(fail(`unpacks to fewer than the ${size} bytes it declares`));
      done(crc === entry.crc32 ? null : fail("is damaged: its CRC-32 is wrong"));
    },
  });
}

/** Blames the package for what yauzl and zlib throw. A failed system call, such as a full disk, is not its fault. */
function refuse(cause: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Error) || error instanceof PackageError || "syscall" in error) throw error;
    throw new PackageError(`${cause} (${error.message}). ${GET_ANOTHER}`, { cause: error });
  };
}
