package org.tfsent.demo;

import java.util.Arrays;
import java.util.List;
import org.tfsent.SentimentClassifier;

/** How long a model takes from a string to its answer. */
public final class Latency {
  private static final int MOST_CALLS = 5000;
  private static final long WARM_UP_NANOS = 500_000_000L;
  private static final long TIMED_NANOS = 2_000_000_000L;

  public final double p50Micros;
  public final double p95Micros;
  public final int calls;

  private Latency(long[] nanos) {
    Arrays.sort(nanos);
    calls = nanos.length;
    p50Micros = nanos[calls / 2] / 1e3;
    p95Micros = nanos[calls * 95 / 100] / 1e3;
  }

  /** Times the examples in turn, after a warm-up. */
  public static Latency measure(SentimentClassifier classifier, List<Example> examples) {
    time(classifier, examples, WARM_UP_NANOS);
    return new Latency(time(classifier, examples, TIMED_NANOS));
  }

  private static long[] time(SentimentClassifier classifier, List<Example> examples, long budget) {
    long[] nanos = new long[MOST_CALLS];
    int calls = 0;
    for (long spent = 0; calls < MOST_CALLS && spent < budget; calls++) {
      Example example = examples.get(calls % examples.size());
      long start = System.nanoTime();
      example.askOf(classifier);
      nanos[calls] = System.nanoTime() - start;
      spent += nanos[calls];
    }
    return Arrays.copyOf(nanos, calls);
  }
}
