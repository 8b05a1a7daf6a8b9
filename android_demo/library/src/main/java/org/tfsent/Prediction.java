package org.tfsent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One answer. Immutable. */
public final class Prediction {
  /** The label of a text in which the model knows nothing. It is not one of the model's labels. */
  public static final String UNSURE = "unsure";

  /** The label for a term that the text does not hold. */
  public static final String NOT_MENTIONED = "not mentioned";

  private static final double LEAST_SPREAD = 1e-6;

  private final ModelInfo info;
  private final float[] probabilities;
  private final boolean isUnmentioned;

  Prediction(ModelInfo info, float[] probabilities, boolean isUnmentioned) {
    this.info = info;
    this.isUnmentioned = isUnmentioned;
    this.probabilities = probabilities;
  }

  /**
   * The most probable label, {@link #UNSURE} or {@link #NOT_MENTIONED}. A multi-label model has
   * {@link #getLabels}.
   */
  public String getLabel() {
    if (info.isMultiLabel()) {
      throw new IllegalStateException("This model gives several labels. Call getLabels().");
    }
    if (isUnmentioned) {
      return NOT_MENTIONED;
    }
    return isUnsure() ? UNSURE : info.labels.get(top(probabilities));
  }

  /**
   * The labels that reach their thresholds, most probable first, and maybe none. For a single-label
   * model, the most probable label, or none if it gives no verdict.
   */
  public List<String> getLabels() {
    if (!info.isMultiLabel()) {
      boolean isGiven = isUnmentioned ? info.labels.contains(NOT_MENTIONED) : !isUnsure();
      return isGiven ? Collections.singletonList(getLabel()) : Collections.<String>emptyList();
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
    return info.byLabel(probabilities);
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
