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
  private final InterpreterApi interpreter;
  private final Object[] inputs;
  private final Map<Integer, Object> outputs = new HashMap<>();
  private final IntBuffer text;
  private final IntBuffer aspect;
  private final FloatBuffer probabilities;
  // Only ALBERT models write this: 0 when a text has more tokens than the signature has slots.
  private final IntBuffer fits = direct(1).asIntBuffer().put(0, 1);
  private final int[] zeros;

  TextGraph(InterpreterApi interpreter, int length, ModelInfo info) {
    this.interpreter = interpreter;
    text = direct(length).asIntBuffer();
    aspect = direct(info.aspectLength).asIntBuffer();
    probabilities = direct(info.labels.size()).asFloatBuffer();
    zeros = new int[Math.max(length, info.aspectLength)];
    inputs = new Object[interpreter.getInputTensorCount()];
    inputs[interpreter.getInputIndex("codepoints")] = text;
    if (info.aspectLength > 0) {
      inputs[interpreter.getInputIndex("aspect")] = aspect;
    }
    outputs.put(interpreter.getOutputIndex("probabilities"), probabilities);
    if (interpreter.getOutputTensorCount() > 1) {
      outputs.put(interpreter.getOutputIndex("fits"), fits);
    }
  }

  /** The probabilities, or null if the text does not fit. */
  float[] run(int[] textPoints, int[] aspectPoints) {
    fill(text, textPoints);
    fill(aspect, aspectPoints);
    probabilities.rewind();
    fits.rewind();
    interpreter.runForMultipleInputsOutputs(inputs, outputs);
    if (fits.get(0) == 0) {
      return null;
    }
    float[] scores = new float[probabilities.capacity()];
    probabilities.rewind();
    probabilities.get(scores);
    return scores;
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
