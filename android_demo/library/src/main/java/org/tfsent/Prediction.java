package org.tfsent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One answer. Immutable. */
public final class Prediction {
  /** The label of a text in which the model knows nothing. It is not one of the model's labels. */
  public static final String UNSURE = "unsure";

  private static final double LEAST_SPREAD = 1e-6;

  private final ModelInfo info;
  private final float[] probabilities;

  Prediction(ModelInfo info, float[] probabilities) {
    this.info = info;
    this.probabilities = probabilities;
  }

  /** The most probable label, or {@link #UNSURE}. A multi-label model has {@link #getLabels}. */
  public String getLabel() {
    if (info.isMultiLabel()) {
      throw new IllegalStateException("This model gives several labels. Call getLabels().");
    }
    return isUnsure() ? UNSURE : info.labels.get(top(probabilities));
  }

  /**
   * The labels that reach their thresholds, most probable first, and maybe none. For a single-label
   * model, the most probable label, or none if it is unsure.
   */
  public List<String> getLabels() {
    if (!info.isMultiLabel()) {
      return isUnsure() ? Collections.<String>emptyList() : Collections.singletonList(getLabel());
    }
    List<String> chosen = new ArrayList<>();
    float[] unranked = probabilities.clone();
    for (int rank = 0; rank < unranked.length; rank++) {
      int best = top(unranked);
      if (unranked[best] >= info.thresholds[best]) {
        chosen.add(info.labels.get(best));
      }
      unranked[best] = Float.NEGATIVE_INFINITY;
    }
    return chosen;
  }

  /** The highest probability. */
  public float getConfidence() {
    return probabilities[top(probabilities)];
  }

  /** Each label's probability, in the model's order. */
  public Map<String, Float> getScores() {
    Map<String, Float> scores = new LinkedHashMap<>();
    for (int i = 0; i < probabilities.length; i++) {
      scores.put(info.labels.get(i), probabilities[i]);
    }
    return scores;
  }

  @Override
  public String toString() {
    return (info.isMultiLabel() ? getLabels() : getLabel()) + " " + getScores();
  }

  private boolean isUnsure() {
    float lowest = probabilities[0];
    for (float probability : probabilities) {
      lowest = Math.min(lowest, probability);
    }
    return getConfidence() - lowest < LEAST_SPREAD;
  }

  static int top(float[] probabilities) {
    int best = 0;
    for (int i = 1; i < probabilities.length; i++) {
      if (probabilities[i] > probabilities[best]) {
        best = i;
      }
    }
    return best;
  }
}
