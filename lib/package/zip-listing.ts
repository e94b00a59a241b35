import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { PackageError, quoteNames } from "./error.ts";
import { checkEntryCount, type Listed, type PackageLimits } from "./members.ts";

export interface ZipListed extends Listed {
  entry: Entry;
}

const UTF8_FLAG = 0x800;
const DOS_FOLDER = 0x10;
const LOCAL_HEADER_BYTES = 30;

// Campaign databases shrink about sevenfold and deflate tops out near 1,000. Our own exports stay below this ratio.
const ABSURD_RATIO = 250;
const HARMLESS_BYTES = 64 * 1024 ** 2;

/** Reads the central directory, and inflates nothing. */
export async function listZip(zip: ZipFile, limits: PackageLimits): Promise<ZipListed[]> {
  checkEntryCount(zip.entryCount, limits);
  const listing: ZipListed[] = [];
  for await (const entry of zip.eachEntry()) {
    listing.push({ name: nameOf(entry), kind: kindOf(entry), size: entry.uncompressedSize, entry });
  }
  checkOverlap(listing);
  return listing;
}

/** Refuses, from what the members declare, those that cannot or should not be inflated. */
export function checkInflatable(members: ZipListed[]): void {
  for (const { name, entry } of members) {
    if (entry.isEncrypted()) {
      throw new PackageError(`${quoteNames(name)} is encrypted. Zip the package again without a password.`);
    }
    if (!entry.canDecodeFileData()) {
      throw new PackageError(
        `${quoteNames(name)} uses compression method ${entry.compressionMethod}, which is not supported. Zip the package again with Deflate.`,
      );
    }
  }
  // Summed, so that neither splitting a bomb nor padding it with honest files hides it.
  const dense = members.filter(({ size, entry }) => size > entry.compressedSize * ABSURD_RATIO);
  const bytes = dense.reduce((sum, { size }) => sum + size, 0);
  if (bytes > HARMLESS_BYTES) {
    throw new PackageError(
      `This looks like a ZIP bomb: ${quoteNames(...dense.map(({ name }) => name))} would grow more than ${ABSURD_RATIO} times, to ${bytes} bytes. If the contents are real, zip them without compression.`,
    );
  }
}

function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // macOS and Info-ZIP write UTF-8 without saying so; CP437 text is almost never valid UTF-8 by chance.
  const flags = isUtf8(fileNameRaw) ? UTF8_FLAG : generalPurposeBitFlag;
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, true);
}

function kindOf({ externalFileAttributes, uncompressedSize }: Entry): Listed["kind"] {
  const type = (externalFileAttributes >>> 16) & constants.S_IFMT;
  if (type === constants.S_IFLNK) return "symlink";
  const markedFolder = type === constants.S_IFDIR || (externalFileAttributes & DOS_FOLDER) !== 0;
  return markedFolder && uncompressedSize === 0 ? "folder" : "file";
}

function checkOverlap(listing: ZipListed[]): void {
  const start = ({ entry }: ZipListed) => entry.relativeOffsetOfLocalHeader;
  const inOrder = listing.toSorted((a, b) => start(a) - start(b));
  for (const [index, member] of inOrder.entries()) {
    const next = inOrder[index + 1];
    if (next && start(member) + LOCAL_HEADER_BYTES + member.entry.compressedSize > start(next)) {
      throw new PackageError(
        `This looks like a ZIP bomb: the members ${quoteNames(member.name, next.name)} overlap. Zip the package again from its folder.`,
      );
    }
  }
}
