package org.tfsent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a span model's tags mean. The same rules as tfsent/runtime/terms.py. */
final class Terms {
  private static final int OVERLAP_SHARE = 4;

  private Terms() {}

  /** The terms of a text's windows, joined. */
  static List<Term> find(ModelFile model, String text) {
    int[] points = CodePoints.of(text);
    int width = model.info.window;
    int[] starts = Windows.spaced(points.length, width, width / OVERLAP_SHARE);
    List<Term> terms = new ArrayList<>();
    int lastEnd = 0;
    int lastEndIndex = 0;
    for (int i = 0; i < starts.length; i++) {
      int offset = starts[i];
      // A term belongs to the window on whose side of an overlap its middle lies. Both are doubled.
      long low = i > 0 ? (long) starts[i - 1] + width + offset : 0;
      long high =
          i + 1 < starts.length ? (long) offset + width + starts[i + 1] : 2L * points.length;
      int[] window = Arrays.copyOfRange(points, offset, Math.min(offset + width, points.length));
      TextGraph graph = model.tag(window);
      for (int at = 0; at < window.length; at++) {
        int start = offset + at;
        long middle = (long) start + offset + graph.endAt(at);
        int end = Math.min(offset + graph.endAt(at), points.length);
        if (end > start && start >= lastEnd && low <= middle && middle < high) {
          int startIndex = text.offsetByCodePoints(lastEndIndex, start - lastEnd);
          lastEndIndex = text.offsetByCodePoints(startIndex, end - start);
          lastEnd = end;
          String term = text.substring(startIndex, lastEndIndex);
          terms.add(new Term(term, startIndex, model.info, graph.scoresAt(at)));
        }
      }
    }
    return terms;
  }

  /** A named aspect's scores in one window. They are equal if it is not there. */
  static float[] judgeMentions(ModelFile model, int[] window, int[] aspect) {
    List<int[]> places = Mentions.of(window, aspect);
    if (places.isEmpty()) {
      float[] equal = new float[model.info.labels.size()];
      Arrays.fill(equal, 1f / equal.length);
      return equal;
    }
    TextGraph graph = model.tag(window);
    List<float[]> rows = new ArrayList<>();
    for (int[] place : places) {
      int tagged = 0;
      while (tagged < place[1] && graph.endAt(tagged) <= place[0]) {
        tagged++;
      }
      rows.add(graph.scoresAt(tagged < place[1] ? tagged : place[0]));
    }
    return Windows.combine(rows, model.info);
  }
}
