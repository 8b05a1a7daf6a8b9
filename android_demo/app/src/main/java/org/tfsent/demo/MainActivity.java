package org.tfsent.demo;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.TextUtils;
import android.text.TextWatcher;
import android.view.View;
import android.view.ViewGroup;
import android.widget.EditText;
import android.widget.TextView;
import android.widget.Toast;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;
import org.tfsent.Term;

/** The one screen. The fields restore their own text; everything else is in the worker. */
public final class MainActivity extends Activity
    implements ModelWorker.Listener, TextWatcher, View.OnClickListener {
  private static final int PICK_MODEL = 1;

  private ModelWorker worker;
  private ModelSources sources;
  private SentimentClassifier shownModel;
  private SentimentClassifier shownFinder;
  private ScoreBars bars;
  private TermMarks marks;
  private EditText text;
  private EditText aspect;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.main);
    text = (EditText) findViewById(R.id.text);
    aspect = (EditText) findViewById(R.id.aspect);
    marks = new TermMarks(text, label(R.id.terms));
    text.addTextChangedListener(this);
    aspect.addTextChangedListener(this);
    findViewById(R.id.open).setOnClickListener(this);
    findViewById(R.id.benchmark).setOnClickListener(this);

    sources = new ModelSources(this);
    worker = (ModelWorker) getLastNonConfigurationInstance();
    if (worker == null) {
      worker = new ModelWorker(new MainThread());
      worker.load(getString(R.string.bundled_model), sources.bundled("model.tflite"));
      worker.load(getString(R.string.bundled_model), sources.bundled("aspects.tflite"));
    }
    worker.listener = this;
    onStateChanged();
  }

  @Override
  public Object onRetainNonConfigurationInstance() {
    return worker;
  }

  @Override
  protected void onDestroy() {
    worker.listener = null;
    if (!isChangingConfigurations()) {
      worker.close();
    }
    super.onDestroy();
  }

  @Override
  public void onClick(View view) {
    if (view.getId() == R.id.open) {
      Intent pick = new Intent(Intent.ACTION_OPEN_DOCUMENT).addCategory(Intent.CATEGORY_OPENABLE);
      startActivityForResult(pick.setType("*/*"), PICK_MODEL);
    } else if (view.getId() == R.id.benchmark) {
      worker.benchmark(samples());
    } else {
      Example sample = (Example) view.getTag();
      aspect.setText(sample.aspect);
      text.setText(sample.text);
      text.setSelection(text.length());
    }
  }

  @Override
  protected void onActivityResult(int request, int result, Intent picked) {
    if (request == PICK_MODEL && result == RESULT_OK) {
      worker.load(sources.nameOf(picked.getData()), sources.document(picked.getData()));
    }
  }

  @Override
  public void onStateChanged() {
    findViewById(R.id.busy).setVisibility(worker.isBusy() ? View.VISIBLE : View.INVISIBLE);
    findViewById(R.id.open).setEnabled(!worker.isBusy());
    findViewById(R.id.benchmark).setEnabled(!worker.isBusy() && worker.model != null);
    Latency timed = worker.latency;
    label(R.id.timing)
        .setText(
            timed == null
                ? ""
                : getString(
                    R.string.timing, timed.p50Micros / 1e3, timed.p95Micros / 1e3, timed.calls));
    label(R.id.model)
        .setText(getString(R.string.models, orNone(worker.modelName), orNone(worker.finderName)));
    if (worker.model != shownModel) {
      showModel();
    }
    if (worker.finder != shownFinder) {
      shownFinder = worker.finder;
      worker.find(text.getText().toString());
    }
  }

  @Override
  public void onPrediction(Prediction prediction, double micros) {
    List<String> chosen = prediction.getLabels();
    List<String> names = new ArrayList<>();
    for (String each : chosen) {
      names.add(Labels.nameOf(this, each));
    }
    if (chosen.isEmpty()) {
      names.add(
          shownModel.isMultiLabel()
              ? getString(R.string.no_label)
              : Labels.nameOf(this, prediction.getLabel()));
    }
    label(R.id.verdict).setText(TextUtils.join(", ", names));
    label(R.id.verdict)
        .setTextColor(
            chosen.isEmpty() ? getColor(R.color.muted) : Labels.colorOf(this, chosen.get(0)));
    label(R.id.elapsed).setText(getString(R.string.elapsed, micros / 1e3));
    boolean hasNoVerdict = chosen.isEmpty() && shownModel.needsAspect();
    bars.show(hasNoVerdict ? null : prediction);
  }

  @Override
  public void onTerms(List<Term> terms) {
    marks.show(terms);
  }

  @Override
  public void onUnanswered(Exception error) {
    showNoVerdict(error.getMessage());
  }

  @Override
  public void onFailure(Exception error) {
    Toast.makeText(this, getString(R.string.failed, error.getMessage()), Toast.LENGTH_LONG).show();
  }

  @Override
  public void afterTextChanged(Editable changed) {
    if (shownModel != null) {
      classify();
    }
    if (shownFinder != null) {
      worker.find(text.getText().toString());
    }
  }

  @Override
  public void beforeTextChanged(CharSequence old, int start, int count, int after) {}

  @Override
  public void onTextChanged(CharSequence changed, int start, int before, int count) {}

  private void showModel() {
    shownModel = worker.model;
    aspect.setVisibility(shownModel.needsAspect() ? View.VISIBLE : View.GONE);
    bars = new ScoreBars((ViewGroup) findViewById(R.id.bars), shownModel.getLabels());
    ViewGroup list = (ViewGroup) findViewById(R.id.samples);
    list.removeAllViews();
    for (Example sample : samples()) {
      TextView row = (TextView) getLayoutInflater().inflate(R.layout.sample_row, list, false);
      row.setText(
          sample.aspect == null
              ? sample.text
              : getString(R.string.aspect_sample, sample.aspect, sample.text));
      row.setTag(sample);
      row.setOnClickListener(this);
      list.addView(row);
    }
    classify();
  }

  private void classify() {
    String about = shownModel.needsAspect() ? aspect.getText().toString().trim() : null;
    boolean isBlank = text.getText().toString().trim().isEmpty();
    if (!isBlank && !"".equals(about)) {
      worker.classify(new Example(text.getText().toString(), about));
      return;
    }
    worker.classify(null);
    showNoVerdict(getString(isBlank ? R.string.type_text : R.string.type_aspect));
  }

  private void showNoVerdict(String reason) {
    label(R.id.verdict).setText(reason);
    label(R.id.verdict).setTextColor(getColor(R.color.muted));
    label(R.id.elapsed).setText("");
    bars.show(null);
  }

  private List<Example> samples() {
    List<Example> samples = new ArrayList<>();
    if (!shownModel.needsAspect()) {
      for (String sample : getResources().getStringArray(R.array.samples)) {
        samples.add(new Example(sample, null));
      }
      return samples;
    }
    List<String> categories = shownModel.getCategories();
    for (String sample : getResources().getStringArray(R.array.aspect_samples)) {
      String[] parts = sample.split("\\|");
      String about =
          categories.isEmpty() ? parts[0] : categories.get(samples.size() % categories.size());
      samples.add(new Example(parts[1], about));
    }
    return samples;
  }

  private String orNone(String name) {
    return name == null ? getString(R.string.no_model) : name;
  }

  private TextView label(int id) {
    return (TextView) findViewById(id);
  }

  /** Static, so that the worker keeps no dead activity alive. */
  private static final class MainThread implements Executor {
    private final Handler handler = new Handler(Looper.getMainLooper());

    @Override
    public void execute(Runnable task) {
      handler.post(task);
    }
  }
}
