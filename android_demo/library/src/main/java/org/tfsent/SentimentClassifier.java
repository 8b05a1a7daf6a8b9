package org.tfsent;

import android.content.Context;
import android.content.res.AssetFileDescriptor;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.tensorflow.lite.InterpreterApi;

/**
 * A tfsent model file, ready to answer. The tokenizer is inside the file.
 *
 * <p>Threads may share one; their calls take turns. Load and classify off the main thread.
 */
public final class SentimentClassifier implements Closeable {
  private final ModelFile model;
  private final ModelInfo info;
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
      return new SentimentClassifier(
          ModelFile.load(
              apk.getChannel(), asset.getStartOffset(), asset.getLength(), name, options));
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
      return new SentimentClassifier(
          ModelFile.load(stream.getChannel(), 0, file.length(), file.getName(), options));
    }
  }

  private static InterpreterApi.Options oneThread() {
    return new InterpreterApi.Options().setNumThreads(1);
  }

  private SentimentClassifier(ModelFile model) {
    this.model = model;
    info = model.info;
  }

  public List<String> getLabels() {
    return info.labels;
  }

  /** Whether a text gets any number of labels: see {@link Prediction#getLabels}. */
  public boolean isMultiLabel() {
    return info.isMultiLabel();
  }

  /** Whether the model has {@link #find}. */
  public boolean findsTerms() {
    return info.findsTerms;
  }

  /** Whether {@code classify} needs an aspect. */
  public boolean needsAspect() {
    return info.needsAspect();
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
    checkOpen();
    info.checkAspect(aspect);
    int[] points = CodePoints.of(text);
    int[] term = aspect == null ? TextGraph.NO_ASPECT : CodePoints.of(aspect);
    // A category need not be named to be spoken of.
    boolean mustBeNamed = aspect != null && info.categories.isEmpty();
    boolean isUnmentioned = mustBeNamed && Mentions.of(points, term).isEmpty();
    return new Prediction(info, score(points, term), isUnmentioned);
  }

  /** The aspect terms of a text of any length, in order, from a model that finds them. */
  public synchronized List<Term> find(String text) {
    checkOpen();
    if (!findsTerms()) {
      throw new IllegalArgumentException("This model finds no terms. Call classify.");
    }
    return Terms.find(model, text);
  }

  /** Frees the native memory, once any call in progress has ended. */
  @Override
  public synchronized void close() {
    closed = true;
    model.close();
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This classifier is closed. Load the model again.");
    }
  }

  private float[] score(int[] text, int[] aspect) {
    if (info.findsTerms && text.length <= info.window) {
      return Terms.judgeMentions(model, text, aspect);
    }
    float[] scores = model.score(text, aspect);
    if (scores != null) {
      return scores;
    }
    int width = Windows.width(text.length, info.window);
    List<float[]> windows = new ArrayList<>();
    for (int start : Windows.starts(text, aspect, width)) {
      windows.add(score(Arrays.copyOfRange(text, start, start + width), aspect));
    }
    return info.isMultiLabel() ? Windows.maxima(windows) : Windows.combine(windows, info);
  }
}
