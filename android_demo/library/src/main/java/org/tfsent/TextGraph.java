package org.tfsent;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import org.tensorflow.lite.InterpreterApi;

/** One text_N signature. Its buffers are direct and made once, so that LiteRT only copies them. */
final class TextGraph {
  static final int[] NO_ASPECT = {};

  private final InterpreterApi interpreter;
  private final Object[] inputs;
  private final Map<Integer, Object> outputs = new HashMap<>();
  private final IntBuffer text;
  private final IntBuffer aspect;
  private final int labelCount;
  private final FloatBuffer probabilities;
  private final IntBuffer ends;
  // Only ALBERT models write this: 0 when a text has more tokens than the signature has slots.
  private final IntBuffer fits = direct(1).asIntBuffer().put(0, 1);
  private final int[] zeros;

  TextGraph(InterpreterApi interpreter, int length, ModelInfo info) {
    this.interpreter = interpreter;
    text = direct(length).asIntBuffer();
    aspect = direct(info.aspectLength).asIntBuffer();
    labelCount = info.labels.size();
    probabilities = direct(labelCount * (info.findsTerms ? length : 1)).asFloatBuffer();
    ends = direct(info.findsTerms ? length : 0).asIntBuffer();
    zeros = new int[Math.max(length, info.aspectLength)];
    inputs = new Object[interpreter.getInputTensorCount()];
    inputs[interpreter.getInputIndex("codepoints")] = text;
    if (info.aspectLength > 0) {
      inputs[interpreter.getInputIndex("aspect")] = aspect;
    }
    outputs.put(interpreter.getOutputIndex("probabilities"), probabilities);
    if (info.findsTerms) {
      outputs.put(interpreter.getOutputIndex("ends"), ends);
    } else if (interpreter.getOutputTensorCount() > 1) {
      outputs.put(interpreter.getOutputIndex("fits"), fits);
    }
  }

  /** Whether the text fits. */
  boolean run(int[] textPoints, int[] aspectPoints) {
    fill(text, textPoints);
    fill(aspect, aspectPoints);
    probabilities.rewind();
    ends.rewind();
    fits.rewind();
    interpreter.runForMultipleInputsOutputs(inputs, outputs);
    return fits.get(0) != 0;
  }

  /** A span model has a row for each code point. Any other has row 0 alone. */
  float[] scoresAt(int row) {
    float[] scores = new float[labelCount];
    probabilities.position(row * labelCount);
    probabilities.get(scores);
    return scores;
  }

  /** Where the term that starts at a code point ends, or 0. */
  int endAt(int place) {
    return ends.get(place);
  }

  void close() {
    interpreter.close();
  }

  private void fill(IntBuffer input, int[] points) {
    input.put(points, 0, Math.min(points.length, input.capacity()));
    input.put(zeros, 0, input.remaining()).rewind();
  }

  private static ByteBuffer direct(int numbers) {
    return ByteBuffer.allocateDirect(4 * numbers).order(ByteOrder.nativeOrder());
  }
}
