package org.tfsent;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads a table of a little-endian FlatBuffer. Damage gives IndexOutOfBoundsException. */
final class FlatTable {
  final int position;
  private final ByteBuffer content;

  private FlatTable(ByteBuffer content, int position) {
    this.content = content;
    this.position = position;
  }

  static FlatTable root(ByteBuffer content) {
    return new FlatTable(content, content.getInt(0));
  }

  int getByte(int field) {
    int at = find(field);
    return at == 0 ? 0 : content.get(at) & 0xff;
  }

  int getInt(int field) {
    int at = find(field);
    return at == 0 ? 0 : content.getInt(at);
  }

  /** Where the table, vector or string in a field starts. */
  int target(int field) {
    int at = find(field);
    if (at == 0) {
      throw new IndexOutOfBoundsException("Field " + field + " is missing.");
    }
    return follow(at);
  }

  FlatTable getTable(int field) {
    return new FlatTable(content, target(field));
  }

  List<FlatTable> getTables(int field) {
    int vector = target(field);
    List<FlatTable> tables = new ArrayList<>();
    for (int i = 1; i <= content.getInt(vector); i++) {
      tables.add(new FlatTable(content, follow(vector + 4 * i)));
    }
    return tables;
  }

  boolean holdsString(int field, String expected) {
    int string = target(field);
    byte[] bytes = expected.getBytes(StandardCharsets.UTF_8);
    boolean same = content.getInt(string) == bytes.length;
    for (int i = 0; same && i < bytes.length; i++) {
      same = content.get(string + 4 + i) == bytes[i];
    }
    return same;
  }

  private int follow(int offset) {
    return offset + content.getInt(offset);
  }

  /** Zero for a field that is left out. */
  private int find(int field) {
    int layout = position - content.getInt(position);
    int entry = 4 + 2 * field;
    int offset = entry < content.getShort(layout) ? content.getShort(layout + entry) : 0;
    return offset == 0 ? 0 : position + offset;
  }
}
