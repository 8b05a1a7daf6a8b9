package org.tfsent;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.json.JSONException;
import org.tensorflow.lite.InterpreterApi;

/** A checked file, and a graph for each of its lengths. For one thread at a time. */
final class ModelFile {
  private static final String CUT_SHORT = "it is damaged or cut short. Copy it again.";

  final ModelInfo info;
  private final InterpreterApi.Options options;
  // One entry per length, from the shortest to the longest.
  private final ByteBuffer[] views;
  private final TextGraph[] graphs;
  // Each of an encoder's lengths would pack the same weights again. So it keeps one graph, the
  // longest needed so far, and shorter texts use that.
  private final boolean keepsOneGraph;
  private int shortestInUse;

  static ModelFile load(
      FileChannel channel, long start, long size, String name, InterpreterApi.Options options)
      throws IOException {
    String refusal = "Cannot load " + name + " as a tfsent model: ";
    try {
      ByteBuffer file = channel.map(FileChannel.MapMode.READ_ONLY, start, size);
      return new ModelFile(file.order(ByteOrder.LITTLE_ENDIAN), options);
    } catch (IndexOutOfBoundsException error) {
      throw new IOException(refusal + CUT_SHORT, error);
    } catch (IllegalArgumentException | IllegalStateException | JSONException error) {
      throw new IOException(refusal + error.getMessage(), error);
    }
  }

  private ModelFile(ByteBuffer file, InterpreterApi.Options options) throws JSONException {
    this.options = options;
    boolean hasChecksum = Checksum.isPresent(file);
    if (hasChecksum && !Checksum.matches(file)) {
      throw new IllegalArgumentException("it is damaged, as its checksum differs. Copy it again.");
    }
    SignatureViews signatures = new SignatureViews(file);
    if (hasChecksum && !signatures.has(ModelInfo.SIGNATURE)) {
      throw new IllegalArgumentException(
          "it has one graph, for other hosts. Convert it without --length and --mediapipe.");
    }
    try (InterpreterApi reader =
        InterpreterApi.create(signatures.of(ModelInfo.SIGNATURE), options)) {
      info = ModelInfo.read(reader);
    }
    if (info.needsChecksum && !hasChecksum) {
      throw new IllegalArgumentException(CUT_SHORT);
    }
    views = new ByteBuffer[info.lengths.length];
    for (int i = 0; i < views.length; i++) {
      views[i] = signatures.of("text_" + info.lengths[i]);
    }
    graphs = new TextGraph[views.length];
    keepsOneGraph = signatures.shareGraphs("text_" + info.lengths[0], "text_" + info.window);
    graph(0); // A runtime that lacks an op should refuse the file now.
  }

  /** The probabilities, or null if no graph holds the text. */
  float[] score(int[] text, int[] aspect) {
    for (int i = shortestInUse; i < graphs.length; i++) {
      if (text.length <= info.lengths[i] && graph(i).run(text, aspect)) {
        return graphs[i].scoresAt(0);
      }
    }
    return null;
  }

  /** Runs a span model on one window. The graph holds the answer until the next call. */
  TextGraph tag(int[] window) {
    int index = shortestInUse;
    while (info.lengths[index] < window.length) {
      index++;
    }
    graph(index).run(window, TextGraph.NO_ASPECT);
    return graphs[index];
  }

  void close() {
    closeGraphs();
    Arrays.fill(views, null);
  }

  private void closeGraphs() {
    for (TextGraph graph : graphs) {
      if (graph != null) {
        graph.close();
      }
    }
    Arrays.fill(graphs, null);
  }

  /** Prepared on first use, so that the first answer waits for no other length. */
  private TextGraph graph(int index) {
    if (graphs[index] == null) {
      if (keepsOneGraph) {
        closeGraphs();
        shortestInUse = index;
      }
      InterpreterApi interpreter = InterpreterApi.create(views[index], options);
      try {
        graphs[index] = new TextGraph(interpreter, info.lengths[index], info);
      } catch (IllegalArgumentException error) {
        interpreter.close();
        throw error;
      }
    }
    return graphs[index];
  }
}
