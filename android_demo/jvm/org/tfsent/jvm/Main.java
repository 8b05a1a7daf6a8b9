package org.tfsent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;
import org.tfsent.demo.Example;
import org.tfsent.demo.Latency;

/** {@code score|time MODEL}: reads a JSON line [text, aspect or null] each, and writes JSON. */
public final class Main {
  public static void main(String[] arguments) throws IOException {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    Stream<Example> examples =
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().map(Main::parse);
    try (SentimentClassifier model = SentimentClassifier.fromFile(new File(arguments[1]))) {
      if (arguments[0].equals("score")) {
        examples.forEach(each -> out.println(toJson(model.classify(each.text, each.aspect))));
      } else {
        List<Example> all = examples.collect(Collectors.toList());
        Latency timed = Latency.measure(model, all);
        out.println(new JSONObject(Map.of("p50", timed.p50Micros, "p95", timed.p95Micros)));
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

  private static JSONObject toJson(Prediction prediction) {
    JSONObject scores = new JSONObject(prediction.getScores());
    return new JSONObject(Map.of("label", prediction.getLabel(), "scores", scores));
  }
}
