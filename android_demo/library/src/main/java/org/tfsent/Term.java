package org.tfsent;

import java.util.Map;

/** An aspect that a text speaks of, with its place and its sentiment. Immutable. */
public final class Term {
  private final String term;
  private final int start;
  private final ModelInfo info;
  private final float[] probabilities;

  Term(String term, int start, ModelInfo info, float[] probabilities) {
    this.term = term;
    this.start = start;
    this.info = info;
    this.probabilities = probabilities;
  }

  /** {@code text.substring(getStart(), getEnd())} */
  public String getTerm() {
    return term;
  }

  /** An index of the string, so an emoji before the term counts twice. */
  public int getStart() {
    return start;
  }

  public int getEnd() {
    return start + term.length();
  }

  /** The most probable label. */
  public String getLabel() {
    return info.labels.get(Prediction.top(probabilities));
  }

  /** Each label's probability, in the model's order. */
  public Map<String, Float> getScores() {
    return info.byLabel(probabilities);
  }

  @Override
  public String toString() {
    return term + " [" + start + ", " + getEnd() + ") " + getLabel();
  }
}
