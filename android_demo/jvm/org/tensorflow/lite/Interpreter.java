package org.tensorflow.lite;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Test only: the part of LiteRT's Interpreter that the library calls, over the C API of the real
 * runtime. What the original refuses, resizes or would corrupt is an exception here.
 */
public final class Interpreter implements AutoCloseable {
  public static final class Options {
    public Options setNumThreads(int count) {
      if (count != 1) {
        throw new UnsupportedOperationException("The stand-in runs on one thread.");
      }
      return this;
    }
  }

  private static final int CPU = 1;

  private final ByteBuffer content; // The runtime reads it in place, so it must stay mapped.
  private final Pointer environment = LiteRt.create("CreateEnvironment", 0, null);
  private final Pointer model;
  private final Pointer compiled;
  private final Map<String, Signature> signatures = new HashMap<>();
  private final AtomicBoolean inUse = new AtomicBoolean();
  private boolean closed;

  public Interpreter(ByteBuffer content, Options options) {
    if (!(content instanceof MappedByteBuffer)) {
      throw new IllegalArgumentException("The model must be a mapped or direct buffer.");
    }
    this.content = content;
    Pointer start = Native.getDirectBufferPointer(content);
    model = LiteRt.create("CreateModelFromBuffer", environment, start, (long) content.capacity());
    Pointer settings = LiteRt.create("CreateOptions");
    LiteRt.call("SetOptionsHardwareAccelerators", settings, CPU);
    compiled = LiteRt.create("CreateCompiledModel", environment, model, settings);
    LiteRt.destroy("Options", settings);
    for (long index = 0; index < LiteRt.count("GetNumModelSignatures", model); index++) {
      Pointer handle = LiteRt.create("GetModelSignature", model, index);
      signatures.put(LiteRt.string("GetSignatureKey", handle), new Signature(handle, index));
    }
  }

  public String[] getSignatureOutputs(String signatureKey) {
    return signature(signatureKey).outputs.keySet().toArray(new String[0]);
  }

  public Tensor getOutputTensorFromSignature(String outputName, String signatureKey) {
    return Signature.named(signature(signatureKey).outputs, outputName);
  }

  public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String key) {
    enter();
    try {
      signature(key).run(compiled, inputs, outputs);
    } finally {
      inUse.set(false);
    }
  }

  @Override
  public void close() {
    enter();
    if (!closed) {
      closed = true;
      LiteRt.destroy("CompiledModel", compiled);
      signatures.values().forEach(Signature::free);
      LiteRt.destroy("Model", model);
      LiteRt.destroy("Environment", environment);
    }
    inUse.set(false);
  }

  private Signature signature(String key) {
    if (closed) {
      throw new AssertionError("The interpreter was used after close().");
    }
    return Signature.named(signatures, key).allocated(environment, compiled);
  }

  private void enter() {
    if (!inUse.compareAndSet(false, true)) {
      throw new AssertionError("Two threads are inside one interpreter.");
    }
  }
}
