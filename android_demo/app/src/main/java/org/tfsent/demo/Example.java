package org.tfsent.demo;

/** A text, and its aspect or null. */
public final class Example {
  public final String text;
  public final String aspect;

  public Example(String text, String aspect) {
    this.text = text;
    this.aspect = aspect;
  }
}
