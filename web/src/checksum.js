// The trailer that ends a file from format 2 on: a mark, then the CRC-32 of all before the sum.

const MARK = "tfsentck";
const SUM_BYTES = 4;

/** @param {Uint8Array} file */
export function hasChecksum(file) {
  return String.fromCharCode(...file.subarray(-SUM_BYTES - MARK.length, -SUM_BYTES)) === MARK;
}

/** @param {Uint8Array} file */
export function checksumMatches(file) {
  const end = file.length - SUM_BYTES;
  const stored = new DataView(file.buffer, file.byteOffset).getInt32(end, true);
  return crc32(file.subarray(0, end)) === stored;
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  const table = Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  let sum = -1;
  for (let i = 0; i < bytes.length; i++) sum = (sum >>> 8) ^ table[(sum ^ bytes[i]) & 0xff];
  return ~sum;
}
