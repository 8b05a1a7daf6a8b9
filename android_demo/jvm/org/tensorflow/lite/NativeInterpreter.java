package org.tensorflow.lite;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs a model's first graph through the C API of the real runtime. What LiteRT's own class refuses,
 * resizes or would corrupt is an exception here.
 */
final class NativeInterpreter implements InterpreterApi {
  private static final int CPU = 1;
  // For a model that names no signature, the runtime makes one of the first graph.
  private static final long SIGNATURE = 0;

  private final ByteBuffer content; // The runtime reads it in place, so it must stay alive.
  private final Pointer environment = LiteRt.create("CreateEnvironment", 0, null);
  private final Pointer model;
  private final Pointer compiled;
  private final Side inputs;
  private final Side outputs;
  private final AtomicBoolean inUse = new AtomicBoolean();
  private boolean closed;

  NativeInterpreter(ByteBuffer content) {
    if (!content.isDirect() || content.order() != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException("The model must be a direct buffer in native order.");
    }
    this.content = content;
    Pointer start = Native.getDirectBufferPointer(content);
    model = LiteRt.create("CreateModelFromBuffer", environment, start, (long) content.capacity());
    Pointer settings = LiteRt.create("CreateOptions");
    LiteRt.call("SetOptionsHardwareAccelerators", settings, CPU);
    compiled = LiteRt.create("CreateCompiledModel", environment, model, settings);
    LiteRt.destroy("Options", settings);
    inputs = new Side("Input");
    outputs = new Side("Output");
  }

  @Override
  public int getInputTensorCount() {
    return inputs.tensors.size();
  }

  @Override
  public int getOutputTensorCount() {
    return outputs.tensors.size();
  }

  @Override
  public int getInputIndex(String name) {
    return inputs.indexOf(name);
  }

  @Override
  public int getOutputIndex(String name) {
    return outputs.indexOf(name);
  }

  @Override
  public Tensor getOutputTensor(int index) {
    return outputs.tensors.get(index);
  }

  @Override
  public void runForMultipleInputsOutputs(Object[] given, Map<Integer, Object> wanted) {
    enter();
    try {
      for (int i = 0; i < getInputTensorCount(); i++) {
        inputs.tensors.get(i).write(given[i]);
      }
      LiteRt.run(
          compiled, SIGNATURE, given.length, inputs.buffers, getOutputTensorCount(), outputs.buffers);
      wanted.forEach((index, target) -> getOutputTensor(index).read(target));
    } finally {
      inUse.set(false);
    }
  }

  @Override
  public void close() {
    enter();
    closed = true;
    LiteRt.destroy("CompiledModel", compiled);
    inputs.tensors.forEach(Tensor::free);
    outputs.tensors.forEach(Tensor::free);
    LiteRt.destroy("Model", model);
    LiteRt.destroy("Environment", environment);
  }

  private void enter() {
    if (closed) {
      throw new AssertionError("The interpreter was used after close().");
    }
    if (!inUse.compareAndSet(false, true)) {
      throw new AssertionError("Two threads are inside one interpreter.");
    }
  }

  /** The inputs, or the outputs. */
  private final class Side {
    final List<Tensor> tensors = new ArrayList<>();
    final List<String> names = new ArrayList<>();
    final Memory buffers;

    Side(String side) {
      Pointer signature = LiteRt.create("GetModelSignature", model, SIGNATURE);
      long count = LiteRt.count("GetNumSignature" + side + "s", signature);
      buffers = new Memory(Long.BYTES * count);
      for (long at = 0; at < count; at++) {
        Pointer described = LiteRt.create("GetSignature" + side + "TensorByIndex", signature, at);
        Pointer needs =
            LiteRt.create("GetCompiledModel" + side + "BufferRequirements", compiled, SIGNATURE, at);
        Tensor tensor = new Tensor(environment, described, needs);
        tensors.add(tensor);
        names.add(LiteRt.string("GetTensorName", described));
        buffers.setPointer(Long.BYTES * at, tensor.buffer);
      }
    }

    int indexOf(String name) {
      if (!names.contains(name)) {
        throw new IllegalArgumentException(name + " is not one of " + names);
      }
      return names.indexOf(name);
    }
  }
}
