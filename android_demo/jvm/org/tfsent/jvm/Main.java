package org.tfsent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;
import org.tfsent.Term;
import org.tfsent.demo.Example;
import org.tfsent.demo.Latency;

/** {@code score|time|soak MODEL}: reads a JSON line [text, aspect or null] each, and writes JSON. */
public final class Main {
  private static final int WARM_UP_CALLS = 100_000;
  private static final int SOAK_CALLS = 1_000_000;

  public static void main(String[] arguments) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    Stream<Example> examples =
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().map(Main::parse);
    try (SentimentClassifier model = SentimentClassifier.fromFile(new File(arguments[1]))) {
      switch (arguments[0]) {
        case "score" -> examples.forEach(each -> out.println(score(model, each)));
        case "time" -> out.println(time(model, examples.toList()));
        case "soak" -> out.println(soak(model, examples.toList()));
        default -> throw new IllegalArgumentException("Unknown command " + arguments[0]);
      }
    }
  }

  private static Example parse(String line) {
    try {
      JSONArray pair = new JSONArray(line);
      return new Example(pair.getString(0), pair.isNull(1) ? null : pair.getString(1));
    } catch (JSONException error) {
      throw new IllegalArgumentException(error);
    }
  }

  private static Object score(SentimentClassifier model, Example example) {
    Object given = example.askOf(model);
    if (!(given instanceof Prediction answer)) {
      return ((List<?>) given).stream().map(term -> describe((Term) term)).toList();
    }
    Object label = model.isMultiLabel() ? JSONObject.NULL : answer.getLabel();
    return new JSONObject(
        Map.of("label", label, "labels", answer.getLabels(), "scores", answer.getScores()));
  }

  private static String describe(Term term) {
    return new JSONObject(
            Map.of(
                "term", term.getTerm(),
                "start", term.getStart(),
                "end", term.getEnd(),
                "label", term.getLabel(),
                "scores", term.getScores()))
        .toString();
  }

  private static JSONObject time(SentimentClassifier model, List<Example> examples) {
    Latency timed = Latency.measure(model, examples);
    return new JSONObject(Map.of("p50", timed.p50Micros, "p95", timed.p95Micros));
  }

  /** How much the whole process grows, native memory included. */
  private static JSONObject soak(SentimentClassifier model, List<Example> examples)
      throws IOException {
    long before = residentBytesAfter(WARM_UP_CALLS, model, examples);
    long after = residentBytesAfter(SOAK_CALLS, model, examples);
    return new JSONObject(Map.of("calls", SOAK_CALLS, "grown_bytes", after - before));
  }

  private static long residentBytesAfter(
      int calls, SentimentClassifier model, List<Example> examples) throws IOException {
    for (int call = 0; call < calls; call++) {
      examples.get(call % examples.size()).askOf(model);
    }
    String status = Files.readString(Path.of("/proc/self/status"));
    return 1024 * Long.parseLong(status.split("VmRSS:\\s*")[1].split(" ")[0]);
  }
}
