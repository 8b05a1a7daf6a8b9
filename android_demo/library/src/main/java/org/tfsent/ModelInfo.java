package org.tfsent;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.tensorflow.lite.InterpreterApi;

/** What a model file says about itself. docs/model-file.md has the keys. */
final class ModelInfo {
  static final String SIGNATURE = "info";
  private static final int NEWEST_FORMAT = 3;
  private static final int FIRST_FORMAT_WITH_CHECKSUM = 2;

  final boolean needsChecksum;
  final List<String> labels;
  final List<String> categories;
  /** The N of each text_N signature, rising. */
  final int[] lengths;
  /** The longest of them. */
  final int window;
  final int aspectLength;
  final boolean findsTerms;
  final double leastVerdict;
  /** One for each label, or null unless the model is multi-label. */
  final double[] thresholds;

  static ModelInfo read(InterpreterApi interpreter) throws JSONException {
    byte[] json = new byte[interpreter.getOutputTensor(0).numElements()];
    interpreter.runForMultipleInputsOutputs(
        new Object[] {new int[1]}, Collections.<Integer, Object>singletonMap(0, json));
    return new ModelInfo(new JSONObject(new String(json, StandardCharsets.UTF_8)));
  }

  private ModelInfo(JSONObject info) throws JSONException {
    int format = info.getInt("format");
    if (format > NEWEST_FORMAT) {
      throw new IllegalArgumentException("its format is newer than this library. Upgrade it.");
    }
    needsChecksum = format >= FIRST_FORMAT_WITH_CHECKSUM;
    labels = strings(info.getJSONArray("labels"));
    categories = strings(info.getJSONArray("categories"));
    aspectLength = info.getInt("aspect_length");
    leastVerdict = info.optDouble("least_verdict", 0);
    lengths = new int[info.getJSONArray("lengths").length()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = info.getJSONArray("lengths").getInt(i);
    }
    window = lengths[lengths.length - 1];
    findsTerms = info.getString("task").equals("spans");
    thresholds = info.getString("task").equals("multi-label") ? new double[labels.size()] : null;
    for (int i = 0; isMultiLabel() && i < thresholds.length; i++) {
      thresholds[i] = info.getJSONArray("thresholds").getDouble(i);
    }
  }

  boolean isMultiLabel() {
    return thresholds != null;
  }

  boolean needsAspect() {
    return aspectLength > 0 || findsTerms;
  }

  /** Refuses an aspect, or its absence, that this model cannot answer. */
  void checkAspect(String aspect) {
    if (aspect == null && needsAspect()) {
      String calls = "classify(text, aspect)" + (findsTerms ? " or find(text)" : "");
      throw new IllegalArgumentException("This model answers per aspect. Call " + calls + ".");
    }
    if (aspect != null && !needsAspect()) {
      throw new IllegalArgumentException("This model takes no aspect. Call classify(text).");
    }
    if (aspect != null && !categories.isEmpty() && !isCategory(aspect)) {
      throw new IllegalArgumentException(
          "This model was not trained on that category. It knows: " + categories + ".");
    }
  }

  Map<String, Float> byLabel(float[] probabilities) {
    Map<String, Float> scores = new LinkedHashMap<>();
    for (int i = 0; i < probabilities.length; i++) {
      scores.put(labels.get(i), probabilities[i]);
    }
    return scores;
  }

  private boolean isCategory(String aspect) {
    String asked = plain(aspect);
    for (String category : categories) {
      if (plain(category).equals(asked)) {
        return true;
      }
    }
    return false;
  }

  private static String plain(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT).trim();
  }

  private static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++) {
      strings.add(array.getString(i));
    }
    return Collections.unmodifiableList(strings);
  }
}
