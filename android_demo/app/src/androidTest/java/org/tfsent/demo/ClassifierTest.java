package org.tfsent.demo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import android.content.Context;
import androidx.test.platform.app.InstrumentationRegistry;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;

/** The library with the bundled models. Runs on a device, and on the JVM through check.sh. */
public class ClassifierTest {
  private static final String PRAISE = "房间很干净，服务也很好";
  private static final String COMPLAINT = "质量太差了，非常失望";

  private final Context context = InstrumentationRegistry.getInstrumentation().getTargetContext();
  private SentimentClassifier model;

  @Before
  public void load() throws IOException {
    model = SentimentClassifier.fromAsset(context, "model.tflite");
  }

  @After
  public void close() {
    model.close();
  }

  @Test
  public void tellsPraiseFromComplaintAtEveryLength() {
    assertFalse(model.needsAspect());
    for (int times = 1; times < 200; times *= 2) {
      assertEquals("positive", model.classify(repeat(PRAISE + "。", times)).getLabel());
      assertEquals("negative", model.classify(repeat(COMPLAINT + "。", times)).getLabel());
    }
  }

  @Test
  public void termsAreFoundAtTheirIndicesInTheString() throws IOException {
    String text = "😀房间很干净";
    try (SentimentClassifier finder = SentimentClassifier.fromAsset(context, "aspects.tflite")) {
      assertEquals("[房间 [2, 4) positive]", finder.find(text).toString());
      assertEquals("positive", finder.classify(PRAISE, "房間").getLabel());
      assertEquals(Prediction.NOT_MENTIONED, finder.classify(PRAISE, "早餐").getLabel());
      assertThrows(IllegalArgumentException.class, () -> finder.classify(PRAISE));
    }
  }

  @Test
  public void oddTextGetsProbabilities() {
    for (String text : new String[] {"", " ", "😀", "𠮷", "\ud83d", "a\0b"}) {
      float total = 0;
      for (float score : model.classify(text).getScores().values()) {
        total += score;
      }
      assertEquals(1, total, 1e-4);
    }
  }

  @Test
  public void reusedBuffersLeakIntoNoOtherAnswer() {
    Prediction first = model.classify("很好");
    float confidence = first.getConfidence();
    model.classify(COMPLAINT);
    assertEquals(confidence, first.getConfidence(), 0);
    assertEquals(first.getScores(), model.classify("很好").getScores());
  }

  @Test
  public void threadsGetTheirOwnAnswers() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    String[] texts = {PRAISE, COMPLAINT, repeat(COMPLAINT, 9)};
    List<Future<Prediction>> answers = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      String text = texts[i % texts.length];
      answers.add(pool.submit(() -> model.classify(text)));
    }
    pool.shutdown();
    for (int i = 0; i < answers.size(); i++) {
      assertEquals(
          model.classify(texts[i % texts.length]).getScores(), answers.get(i).get().getScores());
    }
  }

  @Test
  public void misuseIsAnException() {
    assertThrows(IllegalArgumentException.class, () -> model.classify(PRAISE, "房间"));
    assertThrows(IllegalArgumentException.class, () -> model.find(PRAISE));
    model.close();
    assertThrows(IllegalStateException.class, () -> model.classify(PRAISE));
  }

  @Test
  public void aFileThatIsNoModelIsNamed() throws IOException {
    File file = File.createTempFile("notes", ".txt", context.getCacheDir());
    try (OutputStream out = new FileOutputStream(file)) {
      assertThrows(IOException.class, () -> SentimentClassifier.fromFile(file));
      out.write(new byte[4096]);
      IOException error = assertThrows(IOException.class, () -> SentimentClassifier.fromFile(file));
      assertTrue(error.getMessage().contains(file.getName()));
    } finally {
      file.delete();
    }
  }

  private static String repeat(String text, int times) {
    StringBuilder whole = new StringBuilder();
    for (String copy : Collections.nCopies(times, text)) {
      whole.append(copy);
    }
    return whole.toString();
  }
}
