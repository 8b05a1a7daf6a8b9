package org.tensorflow.lite;

import java.nio.ByteBuffer;
import java.util.Map;

/** Test only: the part of LiteRT's interface that the library calls. Like it, it has no signatures. */
public interface InterpreterApi extends AutoCloseable {
  class Options {
    public Options setNumThreads(int count) {
      if (count != 1) {
        throw new UnsupportedOperationException("The stand-in runs on one thread.");
      }
      return this;
    }
  }

  static InterpreterApi create(ByteBuffer content, Options options) {
    return new NativeInterpreter(content);
  }

  int getInputTensorCount();

  int getOutputTensorCount();

  int getInputIndex(String name);

  int getOutputIndex(String name);

  Tensor getOutputTensor(int index);

  void runForMultipleInputsOutputs(Object[] inputs, Map<Integer, Object> outputs);

  @Override
  void close();
}
