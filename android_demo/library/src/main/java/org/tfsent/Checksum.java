package org.tfsent;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** The trailer that ends a file from format 2 on: a mark, then the CRC-32 of all before the sum. */
final class Checksum {
  private static final ByteBuffer MARK =
      ByteBuffer.wrap("tfsentck".getBytes(StandardCharsets.US_ASCII));
  private static final int SUM_BYTES = 4;
  private static final int TRAILER_BYTES = 12;

  private Checksum() {}

  static boolean isPresent(ByteBuffer file) {
    if (file.limit() < TRAILER_BYTES) {
      return false;
    }
    ByteBuffer mark = summed(file);
    mark.position(file.limit() - TRAILER_BYTES);
    return mark.equals(MARK);
  }

  /** The file must be little-endian. */
  static boolean matches(ByteBuffer file) {
    CRC32 sum = new CRC32();
    // CRC32.update(ByteBuffer) needs API 26.
    byte[] chunk = new byte[1 << 16];
    for (ByteBuffer rest = summed(file); rest.hasRemaining(); ) {
      int count = Math.min(chunk.length, rest.remaining());
      rest.get(chunk, 0, count);
      sum.update(chunk, 0, count);
    }
    return (int) sum.getValue() == file.getInt(file.limit() - SUM_BYTES);
  }

  private static ByteBuffer summed(ByteBuffer file) {
    ByteBuffer summed = file.duplicate();
    summed.limit(file.limit() - SUM_BYTES);
    return summed;
  }
}
