package org.tfsent.demo;

import org.tfsent.SentimentClassifier;

/** A text, and its aspect or null. */
public final class Example {
  public final String text;
  public final String aspect;

  public Example(String text, String aspect) {
    this.text = text;
    this.aspect = aspect;
  }

  /** Its terms or its prediction, whichever the model is for. */
  public Object askOf(SentimentClassifier model) {
    return model.findsTerms() && aspect == null ? model.find(text) : model.classify(text, aspect);
  }
}
