import { crc32, deflateRawSync } from "node:zlib";

/** One member. The fields after `data` override what an honest archiver would write. */
export interface OddMember {
  name: string | Buffer;
  data?: string | Buffer;
  method?: number;
  flags?: number;
  /** Unix mode, with the file type bits. */
  mode?: number;
  crc?: number;
  size?: number;
  /** The bytes to store, in place of the compressed data. */
  packed?: Buffer;
  /** Where the central directory says that the member starts. */
  offset?: number;
}

export interface OddZipOptions {
  zip64?: boolean;
  dataDescriptors?: boolean;
}

const DEFLATE = 8;
const DESCRIPTOR_FLAG = 8;
const MADE_ON_UNIX = 0x032d;
const SEE_ZIP64 = 0xffffffff;

/** Builds a ZIP byte by byte, so that it can hold what ZIP libraries refuse to write. */
export function buildZip(members: OddMember[], { zip64, dataDescriptors }: OddZipOptions = {}): Buffer {
  const body: Buffer[] = [];
  const directory: Buffer[] = [];
  let cursor = 0;
  for (const member of members) {
    const name = Buffer.from(member.name);
    const data = Buffer.from(member.data ?? "");
    const method = member.method ?? DEFLATE;
    const packed = member.packed ?? (method === DEFLATE ? deflateRawSync(data) : data);
    const crc = member.crc ?? crc32(data);
    const size = member.size ?? data.length;
    const offset = member.offset ?? cursor;
    const flags = (member.flags ?? 0) | (dataDescriptors ? DESCRIPTOR_FLAG : 0);
    const common = u16(45, flags, method, 0, 0x21);
    const sums = u32(crc, packed.length, size);

    const header = [u32(0x04034b50), common, dataDescriptors ? u32(0, 0, 0) : sums, u16(name.length, 0), name];
    const local = Buffer.concat([...header, packed, ...(dataDescriptors ? [u32(0x08074b50), sums] : [])]);
    body.push(local);
    cursor += local.length;

    const extra = Buffer.concat(zip64 ? [u16(1, 24), u64(size, packed.length, offset)] : []);
    directory.push(u32(0x02014b50), u16(MADE_ON_UNIX), common, zip64 ? u32(crc, SEE_ZIP64, SEE_ZIP64) : sums);
    directory.push(u16(name.length, extra.length, 0, 0, 0));
    directory.push(u32((member.mode ?? 0) * 0x10000, zip64 ? SEE_ZIP64 : offset), name, extra);
  }
  const central = Buffer.concat(directory);
  return Buffer.concat([...body, central, ...endRecords(members.length, central.length, cursor, zip64)]);
}

function endRecords(count: number, size: number, start: number, zip64 = false): Buffer[] {
  if (!zip64) return [u32(0x06054b50), u16(0, 0, count, count), u32(size, start), u16(0)];
  return [
    [u32(0x06064b50), u64(44), u16(MADE_ON_UNIX, 45), u32(0, 0), u64(count, count, size, start)],
    [u32(0x07064b50, 0), u64(start + size), u32(1)],
    endRecords(0xffff, SEE_ZIP64, SEE_ZIP64),
  ].flat();
}

function littleEndian(width: number): (...values: number[]) => Buffer {
  return (...values) =>
    Buffer.concat(
      values.map((value) => {
        const bytes = Buffer.alloc(8);
        bytes.writeBigUInt64LE(BigInt(value));
        return bytes.subarray(0, width);
      }),
    );
}

const u16 = littleEndian(2);
const u32 = littleEndian(4);
const u64 = littleEndian(8);
