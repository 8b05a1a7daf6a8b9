package org.tfsent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How long text is read. The same rule as tfsent/runtime/{windows,decoding}.py. */
final class Windows {
  private static final int OVERLAP = 32;
  private static final List<String> NO_VERDICT = Arrays.asList("neutral", "not mentioned");

  private Windows() {}

  /** The longest signature, or half of a text that has more tokens than that has slots. */
  static int width(int textLength, int longest) {
    return textLength > longest ? longest : Math.max(textLength / 2, 2 * OVERLAP);
  }

  /** Where evenly spread windows start, or the one around an aspect that the text holds. */
  static int[] starts(int[] text, int[] aspect, int width) {
    int spare = text.length - width;
    int found = indexOf(text, aspect);
    if (found >= 0) {
      return new int[] {Math.min(Math.max(found + aspect.length / 2 - width / 2, 0), spare)};
    }
    int stride = width - OVERLAP;
    int[] starts = new int[(text.length - OVERLAP + stride - 1) / stride];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = (int) ((long) i * spare / (starts.length - 1));
    }
    return starts;
  }

  /** Averages the windows that give a verdict, each weighted by the odds of its top label. */
  static float[] combine(List<float[]> windows, List<String> labels, double leastVerdict) {
    List<float[]> verdicts = new ArrayList<>();
    List<float[]> firm = new ArrayList<>();
    List<float[]> silent = new ArrayList<>();
    for (float[] window : windows) {
      int top = Prediction.top(window);
      boolean hasVerdict = !NO_VERDICT.contains(labels.get(top));
      (hasVerdict ? verdicts : silent).add(window);
      if (hasVerdict && window[top] >= leastVerdict) {
        firm.add(window);
      }
    }
    // In a long neutral text, some window leans one way by chance.
    List<float[]> voters = verdicts.size() < silent.size() ? firm : verdicts;
    double[] sums = new double[labels.size()];
    double total = 0;
    for (float[] voter : voters.isEmpty() ? silent : voters) {
      double top = voter[Prediction.top(voter)];
      double odds = top / (1 - top + 1e-6);
      total += odds;
      for (int i = 0; i < sums.length; i++) {
        sums[i] += odds * voter[i];
      }
    }
    float[] average = new float[sums.length];
    for (int i = 0; i < sums.length; i++) {
      average[i] = (float) (sums[i] / total);
    }
    return average;
  }

  /** For a multi-label model: a label holds for a text if it holds for any window. */
  static float[] maxima(List<float[]> windows) {
    float[] maxima = new float[windows.get(0).length];
    for (float[] window : windows) {
      for (int i = 0; i < maxima.length; i++) {
        maxima[i] = Math.max(maxima[i], window[i]);
      }
    }
    return maxima;
  }

  private static int indexOf(int[] text, int[] part) {
    for (int start = 0; part.length > 0 && start + part.length <= text.length; start++) {
      int matched = 0;
      while (matched < part.length && text[start + matched] == part[matched]) {
        matched++;
      }
      if (matched == part.length) {
        return start;
      }
    }
    return -1;
  }
}
