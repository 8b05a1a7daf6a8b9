package org.tfsent.demo;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;

/**
 * Does all work on a model in one background thread, and outlives a rotation. Its methods, its
 * visible fields and the listener belong to the main thread.
 */
final class ModelWorker {
  interface Listener {
    /** The model, the latency or {@code busy} has changed. */
    void onStateChanged();

    void onPrediction(Prediction prediction, double micros);

    void onFailure(Exception error);
  }

  Listener listener;
  /** Null until the first one has loaded. */
  SentimentClassifier model;
  String modelName;
  /** Null until this model has been timed. */
  Latency latency;
  /** Whether a model is loading or being timed. */
  boolean busy;

  private final Executor mainThread;
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private volatile Example newest;
  private boolean closed;

  ModelWorker(Executor mainThread) {
    this.mainThread = mainThread;
  }

  /** Replaces the model. If loading fails, the old one stays. */
  void load(final String name, final Callable<SentimentClassifier> loader) {
    setBusy(true);
    new Job<SentimentClassifier>() {
      @Override
      SentimentClassifier work() throws Exception {
        return loader.call();
      }

      @Override
      void finish(SentimentClassifier loaded) {
        if (closed) {
          loaded.close();
          return;
        }
        retireModel();
        model = loaded;
        modelName = name;
        latency = null;
        setBusy(false);
      }
    }.start();
  }

  /** Only the newest request is answered, so fast typing builds no queue. Null cancels. */
  void classify(final Example example) {
    newest = example;
    if (example == null) {
      return;
    }
    final SentimentClassifier classifier = model;
    new Job<Prediction>() {
      private double micros;

      @Override
      Prediction work() {
        if (example != newest) {
          return null;
        }
        long start = System.nanoTime();
        Prediction prediction = classifier.classify(example.text, example.aspect);
        micros = (System.nanoTime() - start) / 1e3;
        return prediction;
      }

      @Override
      void finish(Prediction prediction) {
        if (example == newest && prediction != null && listener != null) {
          listener.onPrediction(prediction, micros);
        }
      }
    }.start();
  }

  void benchmark(final List<Example> examples) {
    final SentimentClassifier classifier = model;
    setBusy(true);
    new Job<Latency>() {
      @Override
      Latency work() {
        return Latency.measure(classifier, examples);
      }

      @Override
      void finish(Latency measured) {
        latency = measured;
        setBusy(false);
      }
    }.start();
  }

  void close() {
    closed = true;
    retireModel();
    background.shutdown();
  }

  private void retireModel() {
    newest = null;
    final SentimentClassifier old = model;
    if (old != null) {
      // Behind the jobs that still use it.
      background.execute(
          new Runnable() {
            @Override
            public void run() {
              old.close();
            }
          });
    }
  }

  private void setBusy(boolean value) {
    busy = value;
    if (listener != null) {
      listener.onStateChanged();
    }
  }

  /** Works in the background, then finishes on the main thread. */
  private abstract class Job<T> implements Runnable {
    private T result;
    private Exception failure;

    abstract T work() throws Exception;

    abstract void finish(T result);

    void start() {
      background.execute(this);
    }

    @Override
    public void run() {
      try {
        result = work();
      } catch (Exception error) {
        failure = error;
      }
      mainThread.execute(
          new Runnable() {
            @Override
            public void run() {
              deliver();
            }
          });
    }

    private void deliver() {
      if (failure == null) {
        finish(result);
        return;
      }
      setBusy(false);
      if (listener != null) {
        listener.onFailure(failure);
      }
    }
  }
}
