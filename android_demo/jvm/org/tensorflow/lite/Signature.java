package org.tensorflow.lite;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.util.LinkedHashMap;
import java.util.Map;

/** One signature's tensors, which get their memory on first use. */
final class Signature {
  final Map<String, Tensor> inputs = new LinkedHashMap<>();
  final Map<String, Tensor> outputs = new LinkedHashMap<>();
  private final Pointer handle;
  private final long index;
  private Memory inputList;
  private Memory outputList;

  Signature(Pointer handle, long index) {
    this.handle = handle;
    this.index = index;
  }

  static <T> T named(Map<String, T> known, String name) {
    if (!known.containsKey(name)) {
      throw new IllegalArgumentException(name + " is not one of " + known.keySet());
    }
    return known.get(name);
  }

  Signature allocated(Pointer environment, Pointer compiled) {
    if (inputList == null) {
      inputList = allocate("Input", inputs, environment, compiled);
      outputList = allocate("Output", outputs, environment, compiled);
    }
    return this;
  }

  void run(Pointer compiled, Map<String, Object> given, Map<String, Object> wanted) {
    if (!given.keySet().equals(inputs.keySet())) {
      throw new IllegalArgumentException(given.keySet() + " are not " + inputs.keySet());
    }
    given.forEach((name, array) -> inputs.get(name).write(array));
    LiteRt.run(compiled, index, inputs.size(), inputList, outputs.size(), outputList);
    wanted.forEach((name, array) -> named(outputs, name).read(array));
  }

  void free() {
    inputs.values().forEach(Tensor::free);
    outputs.values().forEach(Tensor::free);
  }

  private Memory allocate(
      String side, Map<String, Tensor> tensors, Pointer environment, Pointer compiled) {
    long count = LiteRt.count("GetNumSignature" + side + "s", handle);
    Memory list = new Memory(Long.BYTES * count);
    for (long at = 0; at < count; at++) {
      Pointer described = LiteRt.create("GetSignature" + side + "TensorByIndex", handle, at);
      Pointer needs =
          LiteRt.create("GetCompiledModel" + side + "BufferRequirements", compiled, index, at);
      Tensor tensor = new Tensor(environment, described, needs);
      tensors.put(LiteRt.string("GetSignature" + side + "Name", handle, at), tensor);
      list.setPointer(Long.BYTES * at, tensor.buffer);
    }
    return list;
  }
}
