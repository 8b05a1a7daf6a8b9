package org.tfsent.demo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import android.content.Context;
import androidx.test.platform.app.InstrumentationRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.tfsent.Prediction;
import org.tfsent.SentimentClassifier;
import org.tfsent.Term;

/** What the screen relies on. The test's thread plays the main thread. */
public class ModelWorkerTest implements ModelWorker.Listener {
  private final Context context = InstrumentationRegistry.getInstrumentation().getTargetContext();
  private final BlockingQueue<Runnable> mainThread = new LinkedBlockingQueue<>();
  private final ModelWorker worker = new ModelWorker(mainThread::add);
  private final List<String> heard = new ArrayList<>();

  @Before
  public void load() throws InterruptedException {
    worker.listener = this;
    worker.load("bundled", () -> SentimentClassifier.fromAsset(context, "model.tflite"));
    finishJobs(1);
  }

  @After
  public void close() {
    worker.close();
  }

  @Test
  public void onlyTheNewestTextIsAnswered() throws InterruptedException {
    worker.classify(new Example("非常满意", null));
    worker.classify(new Example("非常失望", null));
    finishJobs(2);
    assertEquals(Collections.singletonList("negative"), heard);
  }

  @Test
  public void aFailedLoadKeepsTheOldModel() throws InterruptedException {
    SentimentClassifier old = worker.model;
    worker.load(
        "broken",
        () -> {
          throw new IOException("unreadable");
        });
    finishJobs(1);
    assertEquals(Collections.singletonList("unreadable"), heard);
    assertSame(old, worker.model);
    assertFalse(worker.isBusy());
  }

  @Test
  public void aNewModelClosesTheOldOneAndClearsItsTiming() throws InterruptedException {
    SentimentClassifier old = worker.model;
    worker.benchmark(Collections.singletonList(new Example("很好", null)));
    finishJobs(1);
    assertTrue(0 < worker.latency.p50Micros);
    load();
    worker.classify(new Example("非常满意", null));
    finishJobs(1);
    assertEquals(Collections.singletonList("positive"), heard);
    assertNull(worker.latency);
    assertThrows(IllegalStateException.class, () -> old.classify("很好"));
  }

  @Test
  public void aModelThatFindsTermsWorksBesideTheOther() throws InterruptedException {
    worker.load("aspects", () -> SentimentClassifier.fromAsset(context, "aspects.tflite"));
    assertTrue(worker.isBusy());
    finishJobs(1);
    worker.find("隔音太差");
    worker.find("房间很干净");
    worker.classify(new Example("房间很干净", null));
    finishJobs(3);
    assertEquals(Arrays.asList("[房间 [0, 2) positive]", "positive"), heard);
  }

  @Test
  public void aQuestionThatTheModelRefusesIsNoFailure() throws InterruptedException {
    worker.classify(new Example("很好", "房间"));
    finishJobs(1);
    assertEquals(Collections.singletonList("unanswered"), heard);
  }

  private void finishJobs(int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      mainThread.poll(1, TimeUnit.MINUTES).run();
    }
  }

  @Override
  public void onStateChanged() {}

  @Override
  public void onPrediction(Prediction prediction, double micros) {
    heard.add(prediction.getLabel());
  }

  @Override
  public void onTerms(List<Term> terms) {
    heard.add(terms.toString());
  }

  @Override
  public void onUnanswered(Exception error) {
    heard.add("unanswered");
  }

  @Override
  public void onFailure(Exception error) {
    heard.add(error.getMessage());
  }
}
