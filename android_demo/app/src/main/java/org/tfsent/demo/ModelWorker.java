package org.tfsent.demo;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;
import org.tfsent.Term;

/**
 * Does all work on the models in one background thread, and outlives a rotation. Its methods, its
 * visible fields and the listener belong to the main thread.
 */
final class ModelWorker {
  interface Listener {
    /** A model, the latency or {@code busy} has changed. */
    void onStateChanged();

    void onPrediction(Prediction prediction, double micros);

    void onTerms(List<Term> terms);

    /** The model cannot answer what was typed, such as half of a category's name. */
    void onUnanswered(Exception error);

    void onFailure(Exception error);
  }

  Listener listener;
  /** Gives the verdict. Null until the first one has loaded. */
  SentimentClassifier model;
  String modelName;
  /** Finds terms. Null likewise. */
  SentimentClassifier finder;
  String finderName;
  /** Null until this model has been timed. */
  Latency latency;

  private final Executor mainThread;
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private volatile Example newest;
  private volatile String newestMarked;
  private int slowJobs;
  private boolean closed;

  ModelWorker(Executor mainThread) {
    this.mainThread = mainThread;
  }

  /** Whether a model is loading or being timed. */
  boolean isBusy() {
    return slowJobs > 0;
  }

  /** Replaces the model of the same kind. If loading fails, the old one stays. */
  void load(final String name, final Callable<SentimentClassifier> loader) {
    new Job<SentimentClassifier>() {
      @Override
      SentimentClassifier work() throws Exception {
        return loader.call();
      }

      @Override
      void finish(SentimentClassifier loaded) {
        if (closed) {
          loaded.close();
        } else if (loaded.findsTerms()) {
          newestMarked = null;
          retire(finder);
          finder = loaded;
          finderName = name;
        } else {
          newest = null;
          retire(model);
          model = loaded;
          modelName = name;
          latency = null;
        }
      }
    }.startSlow();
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

      @Override
      void fail(Exception error) {
        if (example == newest) {
          listener.onUnanswered(error);
        }
      }
    }.start();
  }

  /** Likewise for the terms of a text. */
  void find(final String text) {
    newestMarked = text;
    final SentimentClassifier classifier = finder;
    new Job<List<Term>>() {
      @Override
      List<Term> work() {
        return text.equals(newestMarked) ? classifier.find(text) : null;
      }

      @Override
      void finish(List<Term> terms) {
        if (text.equals(newestMarked) && terms != null && listener != null) {
          listener.onTerms(terms);
        }
      }
    }.start();
  }

  void benchmark(final List<Example> examples) {
    final SentimentClassifier classifier = model;
    new Job<Latency>() {
      @Override
      Latency work() {
        return Latency.measure(classifier, examples);
      }

      @Override
      void finish(Latency measured) {
        latency = measured;
      }
    }.startSlow();
  }

  void close() {
    closed = true;
    newest = null;
    newestMarked = null;
    retire(model);
    retire(finder);
    background.shutdown();
  }

  private void retire(final SentimentClassifier old) {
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

  private void countSlowJobs(int change) {
    slowJobs += change;
    if (listener != null) {
      listener.onStateChanged();
    }
  }

  /** Works in the background, then finishes on the main thread. */
  private abstract class Job<T> implements Runnable {
    private T result;
    private Exception failure;
    private boolean isSlow;

    abstract T work() throws Exception;

    abstract void finish(T result);

    void fail(Exception error) {
      listener.onFailure(error);
    }

    void start() {
      background.execute(this);
    }

    /** The screen shows that this one is under way. */
    void startSlow() {
      isSlow = true;
      countSlowJobs(1);
      start();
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
      } else if (listener != null) {
        fail(failure);
      }
      if (isSlow) {
        countSlowJobs(-1);
      }
    }
  }
}
