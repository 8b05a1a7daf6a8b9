package org.tfsent;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One answer. Immutable. */
public final class Prediction {
  private final List<String> labels;
  private final float[] probabilities;

  Prediction(List<String> labels, float[] probabilities) {
    this.labels = labels;
    this.probabilities = probabilities;
  }

  /** The most probable label. */
  public String getLabel() {
    return labels.get(top(probabilities));
  }

  /** The probability of {@link #getLabel}. */
  public float getConfidence() {
    return probabilities[top(probabilities)];
  }

  /** Each label's probability, in the model's order. */
  public Map<String, Float> getScores() {
    Map<String, Float> scores = new LinkedHashMap<>();
    for (int i = 0; i < probabilities.length; i++) {
      scores.put(labels.get(i), probabilities[i]);
    }
    return scores;
  }

  @Override
  public String toString() {
    return getLabel() + " " + getScores();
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
