package org.tfsent;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Shows each signature of a file as a model of its own.
 *
 * <p>InterpreterApi, which is all that Play services has, runs only a model's first graph, and
 * Interpreter.runSignature leaks native memory on any other. So a view is a short header that lists
 * the wanted graph first. All headers stand before one copy of the file and point into it.
 */
final class SignatureViews {
  // Field numbers and constants of TensorFlow Lite's schema.
  private static final int MODEL_VERSION = 0;
  private static final int MODEL_OPERATOR_CODES = 1;
  private static final int MODEL_GRAPHS = 2;
  private static final int MODEL_BUFFERS = 4;
  private static final int MODEL_SIGNATURES = 7;
  private static final int SIGNATURE_KEY = 2;
  private static final int SIGNATURE_GRAPH = 4;
  private static final int GRAPH_OPERATORS = 3;
  private static final int OPERATOR_OPTIONS_TYPE = 3;
  private static final int OPERATOR_OPTIONS = 4;
  private static final int IF_OPTIONS = 92;
  private static final int WHILE_OPTIONS = 93;
  private static final int IDENTIFIER = 0x334c4654; // "TFL3"

  // A header: the root's offset, the identifier, the layout, the model's table, its list of graphs.
  private static final short[] LAYOUT = {14, 20, 4, 8, 12, 0, 16, 0};
  private static final int LAYOUT_AT = 8;
  private static final int TABLE_AT = 24;
  private static final int GRAPHS_AT = 44;
  private static final int ALIGNMENT = 16; // Kernels read weights in place.

  private final FlatTable model;
  private final List<FlatTable> graphs;
  private final List<FlatTable> signatures;
  private final int headerBytes;
  private final int fileAt;
  private final ByteBuffer shared;

  /** The file must be little-endian. */
  SignatureViews(ByteBuffer file) {
    if (file.getInt(4) != IDENTIFIER) {
      throw new IllegalArgumentException("it is not a .tflite file.");
    }
    model = FlatTable.root(file);
    graphs = model.getTables(MODEL_GRAPHS);
    signatures = model.getTables(MODEL_SIGNATURES);
    headerBytes = (GRAPHS_AT + 4 + 4 * graphs.size() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    fileAt = headerBytes * signatures.size();
    shared = ByteBuffer.allocateDirect(fileAt + file.limit());
    from(fileAt).put(file.duplicate());
  }

  /** A model whose first graph is this signature's. */
  ByteBuffer of(String key) {
    int signature = indexOf(key);
    int first = graphOf(key);
    SortedSet<Integer> called = calledBy(key);
    // The runtime prepares every graph in the list, so the gaps get the smallest one.
    int filler = graphOf(ModelInfo.SIGNATURE);
    int count = called.isEmpty() ? 1 : called.last() + 1;

    int start = signature * headerBytes;
    ByteBuffer header = from(start).putInt(TABLE_AT).putInt(IDENTIFIER);
    for (short entry : LAYOUT) {
      header.putShort(entry);
    }
    header.putInt(TABLE_AT - LAYOUT_AT).putInt(model.getInt(MODEL_VERSION));
    int file = fileAt - start;
    putOffset(header, file + model.target(MODEL_OPERATOR_CODES));
    putOffset(header, GRAPHS_AT);
    putOffset(header, file + model.target(MODEL_BUFFERS));
    header.putInt(count);
    for (int i = 0; i < count; i++) {
      int graph = i == 0 ? first : called.contains(i) ? i : filler;
      putOffset(header, file + graphs.get(graph).position);
    }
    return from(start);
  }

  boolean has(String key) {
    return indexOf(key) >= 0;
  }

  /** Whether both call some graph, as an encoder's lengths all call its layers. */
  boolean shareGraphs(String key, String other) {
    return !Collections.disjoint(calledBy(key), calledBy(other));
  }

  private int graphOf(String key) {
    if (!has(key)) {
      throw new IllegalArgumentException("it has no signature " + key + ".");
    }
    return signatures.get(indexOf(key)).getInt(SIGNATURE_GRAPH);
  }

  private SortedSet<Integer> calledBy(String key) {
    SortedSet<Integer> called = new TreeSet<>();
    addCalledGraphs(graphOf(key), called);
    return called;
  }

  private int indexOf(String key) {
    for (int i = 0; i < signatures.size(); i++) {
      if (signatures.get(i).holdsString(SIGNATURE_KEY, key)) {
        return i;
      }
    }
    return -1;
  }

  private void addCalledGraphs(int graph, SortedSet<Integer> called) {
    for (FlatTable operator : graphs.get(graph).getTables(GRAPH_OPERATORS)) {
      int type = operator.getByte(OPERATOR_OPTIONS_TYPE);
      if (type == WHILE_OPTIONS || type == IF_OPTIONS) {
        // Both name two graphs: a condition and a body, or two branches.
        FlatTable options = operator.getTable(OPERATOR_OPTIONS);
        for (int callee : new int[] {options.getInt(0), options.getInt(1)}) {
          if (called.add(callee)) {
            addCalledGraphs(callee, called);
          }
        }
      }
    }
  }

  private ByteBuffer from(int start) {
    ByteBuffer rest = shared.duplicate();
    rest.position(start);
    return rest.slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void putOffset(ByteBuffer header, int target) {
    header.putInt(target - header.position());
  }
}
