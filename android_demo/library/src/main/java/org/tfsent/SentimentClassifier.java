package org.tfsent;

import android.content.Context;
import android.content.res.AssetFileDescriptor;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.tensorflow.lite.Interpreter;

/**
 * A tfsent model file, ready to answer. The tokenizer is inside the file.
 *
 * <p>Threads may share one; their calls take turns. Load and classify off the main thread.
 */
public final class SentimentClassifier implements Closeable {
  private static final int FORMAT = 1;

  private final Interpreter interpreter;
  private final List<String> labels;
  private final List<String> categories;
  // One entry per signature, from the shortest to the longest.
  private final String[] signatures;
  private final int[][] textInputs;
  private final int[] aspectInput;
  private final float[] probabilities;
  // Only ALBERT models write this, when a text has more tokens than a signature has slots.
  private final int[] fits = {1};
  private final Map<String, Object> inputs = new HashMap<>();
  private final Map<String, Object> outputs = new HashMap<>();
  private boolean closed;

  /** Maps an asset, which must be stored uncompressed: {@code noCompress 'tflite'}. */
  public static SentimentClassifier fromAsset(Context context, String name) throws IOException {
    try (AssetFileDescriptor asset = context.getAssets().openFd(name);
        FileInputStream apk = new FileInputStream(asset.getFileDescriptor())) {
      return map(apk.getChannel(), asset.getStartOffset(), asset.getLength(), name);
    }
  }

  /** Maps a file. It may be deleted afterwards, but not rewritten until {@link #close}. */
  public static SentimentClassifier fromFile(File file) throws IOException {
    try (FileInputStream stream = new FileInputStream(file)) {
      return map(stream.getChannel(), 0, file.length(), file.getName());
    }
  }

  private static SentimentClassifier map(FileChannel channel, long start, long size, String name)
      throws IOException {
    ByteBuffer content = channel.map(FileChannel.MapMode.READ_ONLY, start, size);
    Interpreter interpreter = null;
    try {
      interpreter = new Interpreter(content, new Interpreter.Options().setNumThreads(1));
      return new SentimentClassifier(interpreter);
    } catch (IllegalArgumentException | IllegalStateException | JSONException error) {
      if (interpreter != null) {
        interpreter.close();
      }
      throw new IOException(
          "Cannot load " + name + " as a tfsent model: " + error.getMessage(), error);
    }
  }

  private SentimentClassifier(Interpreter interpreter) throws JSONException {
    this.interpreter = interpreter;
    JSONObject info = readInfo(interpreter);
    labels = strings(info.getJSONArray("labels"));
    categories = strings(info.getJSONArray("categories"));
    JSONArray lengths = info.getJSONArray("lengths");
    signatures = new String[lengths.length()];
    textInputs = new int[lengths.length()][];
    for (int i = 0; i < signatures.length; i++) {
      signatures[i] = "text_" + lengths.getInt(i);
      textInputs[i] = new int[lengths.getInt(i)];
    }
    aspectInput = new int[info.getInt("aspect_length")];
    if (needsAspect()) {
      inputs.put("aspect", aspectInput);
    }
    probabilities = new float[labels.size()];
    outputs.put("probabilities", probabilities);
    if (Arrays.asList(interpreter.getSignatureOutputs(signatures[0])).contains("fits")) {
      outputs.put("fits", fits);
    }
  }

  public List<String> getLabels() {
    return labels;
  }

  /** Whether the model answers per aspect. */
  public boolean needsAspect() {
    return aspectInput.length > 0;
  }

  /** The aspects that the model was trained on. Empty if it takes any term from the text. */
  public List<String> getCategories() {
    return categories;
  }

  /** The sentiment of a text of any length. */
  public Prediction classify(String text) {
    return classify(text, null);
  }

  /** The sentiment of a text towards an aspect. The aspect is null for a sentence model. */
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
    int[] aspectPoints = codePoints(aspect == null ? "" : aspect);
    fill(aspectInput, aspectPoints);
    return new Prediction(labels, score(codePoints(text), aspectPoints));
  }

  /** Frees the native memory, once any call in progress has ended. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      interpreter.close();
    }
  }

  private float[] score(int[] text, int[] aspect) {
    for (int i = 0; i < signatures.length; i++) {
      if (text.length <= textInputs[i].length) {
        fill(textInputs[i], text);
        inputs.put("codepoints", textInputs[i]);
        interpreter.runSignature(inputs, outputs, signatures[i]);
        if (fits[0] != 0) {
          return probabilities.clone();
        }
      }
    }
    int longest = textInputs[textInputs.length - 1].length;
    int width = text.length > longest ? longest : Math.max(text.length / 2, 2 * Windows.OVERLAP);
    List<float[]> windows = new ArrayList<>();
    for (int start : Windows.starts(text, aspect, width)) {
      windows.add(score(Arrays.copyOfRange(text, start, start + width), aspect));
    }
    return Windows.combine(windows, labels);
  }

  private static JSONObject readInfo(Interpreter interpreter) throws JSONException {
    byte[] json = new byte[interpreter.getOutputTensorFromSignature("json", "info").numElements()];
    interpreter.runSignature(
        Collections.<String, Object>singletonMap("unused", new int[1]),
        Collections.<String, Object>singletonMap("json", json),
        "info");
    JSONObject info = new JSONObject(new String(json, StandardCharsets.UTF_8));
    if (info.getInt("format") > FORMAT) {
      throw new IllegalArgumentException("its format is newer than this library. Upgrade it.");
    }
    return info;
  }

  private static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++) {
      strings.add(array.getString(i));
    }
    return Collections.unmodifiableList(strings);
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

  private static void fill(int[] input, int[] points) {
    int count = Math.min(points.length, input.length);
    System.arraycopy(points, 0, input, 0, count);
    Arrays.fill(input, count, input.length, 0);
  }
}
