package org.tfsent.demo;

import android.animation.ObjectAnimator;
import android.content.Context;
import android.content.res.ColorStateList;
import android.view.LayoutInflater;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ProgressBar;
import android.widget.TextView;
import java.util.List;
import org.tfsent.Prediction;

/** A row for each of a model's labels: its name, a bar and a percentage. */
final class ScoreBars {
  private static final int GLIDE_MILLIS = 150;

  private final Context context;
  private final ViewGroup rows;
  private final List<String> labels;

  ScoreBars(ViewGroup rows, List<String> labels) {
    this.context = rows.getContext();
    this.rows = rows;
    this.labels = labels;
    rows.removeAllViews();
    for (String label : labels) {
      View row = LayoutInflater.from(context).inflate(R.layout.score_row, rows, false);
      ((TextView) row.findViewById(R.id.label)).setText(Labels.nameOf(context, label));
      ((ProgressBar) row.findViewById(R.id.bar))
          .setProgressTintList(ColorStateList.valueOf(Labels.colorOf(context, label)));
      rows.addView(row);
    }
  }

  /** Null empties the bars. */
  void show(Prediction prediction) {
    for (int i = 0; i < labels.size(); i++) {
      float score = prediction == null ? 0 : prediction.getScores().get(labels.get(i));
      View row = rows.getChildAt(i);
      ((TextView) row.findViewById(R.id.percent))
          .setText(prediction == null ? "" : context.getString(R.string.percent, 100 * score));
      ProgressBar bar = (ProgressBar) row.findViewById(R.id.bar);
      ObjectAnimator glide = ObjectAnimator.ofInt(bar, "progress", (int) (score * bar.getMax()));
      glide.setAutoCancel(true);
      glide.setDuration(GLIDE_MILLIS).start();
    }
  }
}
