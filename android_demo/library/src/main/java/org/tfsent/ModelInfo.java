package org.tfsent;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.tensorflow.lite.InterpreterApi;

/** What a model file says about itself. docs/model-file.md has the keys. */
final class ModelInfo {
  static final String SIGNATURE = "info";
  private static final int NEWEST_FORMAT = 2;
  private static final int FIRST_FORMAT_WITH_CHECKSUM = 2;

  final boolean needsChecksum;
  final List<String> labels;
  final List<String> categories;
  /** The N of each text_N signature, rising. */
  final int[] lengths;
  final int aspectLength;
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
    thresholds = info.getString("task").equals("multi-label") ? new double[labels.size()] : null;
    for (int i = 0; isMultiLabel() && i < thresholds.length; i++) {
      thresholds[i] = info.getJSONArray("thresholds").getDouble(i);
    }
  }

  boolean isMultiLabel() {
    return thresholds != null;
  }

  private static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++) {
      strings.add(array.getString(i));
    }
    return Collections.unmodifiableList(strings);
  }
}
