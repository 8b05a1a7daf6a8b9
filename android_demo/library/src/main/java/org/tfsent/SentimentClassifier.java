package org.tfsent;

import android.content.Context;
import android.content.res.AssetFileDescriptor;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.json.JSONException;
import org.tensorflow.lite.InterpreterApi;

/**
 * A tfsent model file, ready to answer. The tokenizer is inside the file.
 *
 * <p>Threads may share one; their calls take turns. Load and classify off the main thread.
 */
public final class SentimentClassifier implements Closeable {
  private static final String CUT_SHORT = "it is damaged or cut short. Copy it again.";
  private static final int[] NO_ASPECT = {};

  private final InterpreterApi.Options options;
  private final ModelInfo info;
  // One entry per length, from the shortest to the longest.
  private final ByteBuffer[] views;
  private final TextGraph[] graphs;
  private boolean closed;

  /** Loads an asset, which must be stored uncompressed: {@code noCompress 'tflite'}. */
  public static SentimentClassifier fromAsset(Context context, String name) throws IOException {
    return fromAsset(context, name, oneThread());
  }

  /** The same with LiteRT's options, such as {@code setRuntime} for Play services. */
  public static SentimentClassifier fromAsset(
      Context context, String name, InterpreterApi.Options options) throws IOException {
    try (AssetFileDescriptor asset = context.getAssets().openFd(name);
        FileInputStream apk = new FileInputStream(asset.getFileDescriptor())) {
      return load(apk.getChannel(), asset.getStartOffset(), asset.getLength(), name, options);
    }
  }

  /** Loads a file, which is not needed afterwards. */
  public static SentimentClassifier fromFile(File file) throws IOException {
    return fromFile(file, oneThread());
  }

  /** The same with LiteRT's options, such as {@code setRuntime} for Play services. */
  public static SentimentClassifier fromFile(File file, InterpreterApi.Options options)
      throws IOException {
    try (FileInputStream stream = new FileInputStream(file)) {
      return load(stream.getChannel(), 0, file.length(), file.getName(), options);
    }
  }

  private static InterpreterApi.Options oneThread() {
    return new InterpreterApi.Options().setNumThreads(1);
  }

  private static SentimentClassifier load(
      FileChannel channel, long start, long size, String name, InterpreterApi.Options options)
      throws IOException {
    String refusal = "Cannot load " + name + " as a tfsent model: ";
    try {
      ByteBuffer file = channel.map(FileChannel.MapMode.READ_ONLY, start, size);
      return new SentimentClassifier(file.order(ByteOrder.LITTLE_ENDIAN), options);
    } catch (IndexOutOfBoundsException error) {
      throw new IOException(refusal + CUT_SHORT, error);
    } catch (IllegalArgumentException | IllegalStateException | JSONException error) {
      throw new IOException(refusal + error.getMessage(), error);
    }
  }

  private SentimentClassifier(ByteBuffer file, InterpreterApi.Options options)
      throws JSONException {
    this.options = options;
    boolean hasChecksum = Checksum.isPresent(file);
    if (hasChecksum && !Checksum.matches(file)) {
      throw new IllegalArgumentException("it is damaged, as its checksum differs. Copy it again.");
    }
    SignatureViews signatures = new SignatureViews(file);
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
    graph(0); // A runtime that lacks an op should refuse the file now.
  }

  public List<String> getLabels() {
    return info.labels;
  }

  /** Whether a text gets any number of labels: see {@link Prediction#getLabels}. */
  public boolean isMultiLabel() {
    return info.isMultiLabel();
  }

  /** Whether the model answers per aspect. */
  public boolean needsAspect() {
    return info.aspectLength > 0;
  }

  /** The aspects that the model was trained on. Empty if it takes any term from the text. */
  public List<String> getCategories() {
    return info.categories;
  }

  /** The answer for a text of any length. */
  public Prediction classify(String text) {
    return classify(text, null);
  }

  /** The sentiment of a text towards an aspect. The aspect is null for any other model. */
  public synchronized Prediction classify(String text, String aspect) {
    if (closed) {
      throw new IllegalStateException("This classifier is closed. Load the model again.");
    }
    if (needsAspect() != (aspect != null)) {
      throw new IllegalArgumentException(
          needsAspect()
              ? "This model answers per aspect. Call classify(text, aspect)."
              : "This model takes no aspect. Call classify(text).");
    }
    int[] aspectPoints = aspect == null ? NO_ASPECT : codePoints(aspect);
    return new Prediction(info, score(codePoints(text), aspectPoints));
  }

  /** Frees the native memory, once any call in progress has ended. */
  @Override
  public synchronized void close() {
    closed = true;
    for (TextGraph graph : graphs) {
      if (graph != null) {
        graph.close();
      }
    }
    Arrays.fill(graphs, null);
    Arrays.fill(views, null);
  }

  private float[] score(int[] text, int[] aspect) {
    for (int i = 0; i < graphs.length; i++) {
      float[] scores = text.length <= info.lengths[i] ? graph(i).run(text, aspect) : null;
      if (scores != null) {
        return scores;
      }
    }
    int width = Windows.width(text.length, info.lengths[graphs.length - 1]);
    List<float[]> windows = new ArrayList<>();
    for (int start : Windows.starts(text, aspect, width)) {
      windows.add(score(Arrays.copyOfRange(text, start, start + width), aspect));
    }
    return info.isMultiLabel()
        ? Windows.maxima(windows)
        : Windows.combine(windows, info.labels, info.leastVerdict);
  }

  /** Prepared on first use, so that the first answer waits for no other length. */
  private TextGraph graph(int index) {
    if (graphs[index] == null) {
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

  // String.codePoints() needs API 24.
  private static int[] codePoints(String text) {
    int[] points = new int[text.codePointCount(0, text.length())];
    for (int i = 0, at = 0; i < points.length; i++) {
      points[i] = text.codePointAt(at);
      at += Character.charCount(points[i]);
    }
    return points;
  }
}
