package org.tfsent.demo;

import android.content.Context;
import java.util.Arrays;
import java.util.List;
import org.tfsent.Prediction;

/** How a label is shown. Sentiments are translated and coloured; any other stays as it is. */
final class Labels {
  // In the order of the string array `sentiments`.
  private static final List<String> SENTIMENTS = Arrays.asList("negative", "neutral", "positive");
  private static final int[] COLORS = {R.color.negative, R.color.neutral, R.color.positive};

  private Labels() {}

  static String nameOf(Context context, String label) {
    if (label.equals(Prediction.NOT_MENTIONED)) {
      return context.getString(R.string.not_mentioned);
    }
    if (label.equals(Prediction.UNSURE)) {
      return context.getString(R.string.unsure);
    }
    int index = SENTIMENTS.indexOf(label);
    return index < 0 ? label : context.getResources().getStringArray(R.array.sentiments)[index];
  }

  static int colorOf(Context context, String label) {
    int index = SENTIMENTS.indexOf(label);
    return context.getColor(index < 0 ? R.color.accent : COLORS[index]);
  }
}
