package org.tfsent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** How long text is read. The same rule as tfsent/runtime/{windows,decoding}.py. */
final class Windows {
  private static final int OVERLAP = 32;
  private static final List<String> NO_VERDICT = Arrays.asList("neutral", Prediction.NOT_MENTIONED);

  private Windows() {}

  /** The longest signature, or half of a text that has more tokens than that has slots. */
  static int width(int textLength, int longest) {
    return textLength > longest ? longest : Math.max(textLength / 2, 2 * OVERLAP);
  }

  /** Where windows start: around every mention of the aspect, or else evenly spread. */
  static int[] starts(int[] text, int[] aspect, int width) {
    List<int[]> places =
        aspect.length == 0 ? Collections.<int[]>emptyList() : Mentions.of(text, aspect);
    if (places.isEmpty()) {
      return spaced(text.length, width, Math.min(OVERLAP, width / 2));
    }
    int[] starts = new int[places.size()];
    int count = 0;
    for (int[] place : places) {
      int middle = (place[0] + place[1]) >>> 1;
      int start = Math.min(Math.max(middle - width / 2, 0), text.length - width);
      // A mention in the first three quarters of a window has its verdict there too.
      if (count == 0 || start > starts[count - 1] && place[1] > starts[count - 1] + 3 * width / 4) {
        starts[count++] = start;
      }
    }
    return Arrays.copyOf(starts, count);
  }

  /** Where evenly spread windows start. */
  static int[] spaced(int length, int width, int overlap) {
    int stride = width - overlap;
    int[] starts = new int[length <= width ? 1 : (length - overlap + stride - 1) / stride];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = (int) ((long) i * (length - width) / (starts.length - 1));
    }
    return starts;
  }

  /** Averages the windows that give a verdict, each weighted by the odds of its top label. */
  static float[] combine(List<float[]> windows, ModelInfo info) {
    List<float[]> verdicts = new ArrayList<>();
    List<float[]> firm = new ArrayList<>();
    List<float[]> silent = new ArrayList<>();
    for (float[] window : windows) {
      int top = Prediction.top(window);
      boolean hasVerdict = !NO_VERDICT.contains(info.labels.get(top));
      (hasVerdict ? verdicts : silent).add(window);
      if (hasVerdict && window[top] >= info.leastVerdict) {
        firm.add(window);
      }
    }
    // In a long neutral text, some window leans one way by chance.
    List<float[]> voters = verdicts.size() < silent.size() ? firm : verdicts;
    double[] sums = new double[info.labels.size()];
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
}
