package org.tensorflow.lite;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Map;

/** A vector in the runtime's memory. An array must have exactly its type and length. */
public final class Tensor {
  private static final Map<Integer, Class<?>> ARRAY_TYPES =
      Map.of(1, float[].class, 2, int[].class, 3, byte[].class);
  // LiteRtRankedTensorType: an element type, a rank in 7 bits, then dimensions and strides.
  private static final int TYPE_BYTES = 128;
  private static final int RANK_OFFSET = 4;
  private static final int DIMENSIONS_OFFSET = 8;

  final Pointer buffer;
  private final ByteBuffer content;
  private final Class<?> arrayType;
  private final int length;

  Tensor(Pointer environment, Pointer described, Pointer needs) {
    Memory type = new Memory(TYPE_BYTES);
    LiteRt.call("GetRankedTensorType", described, type);
    if ((type.getByte(RANK_OFFSET) & 0x7f) != 1) {
      throw new IllegalArgumentException("The stand-in takes vectors only.");
    }
    arrayType = ARRAY_TYPES.get(type.getInt(0));
    length = type.getInt(DIMENSIONS_OFFSET);
    buffer = LiteRt.create("CreateManagedTensorBufferFromRequirements", environment, type, needs);
    long bytes = LiteRt.count("GetTensorBufferSize", buffer);
    content = LiteRt.create("GetTensorBufferHostMemory", buffer).getByteBuffer(0, bytes);
  }

  public int numElements() {
    return length;
  }

  void write(Object array) {
    content.asIntBuffer().put((int[]) checked(array));
  }

  void read(Object array) {
    if (checked(array) instanceof float[]) {
      content.asFloatBuffer().get((float[]) array);
    } else if (array instanceof int[]) {
      content.asIntBuffer().get((int[]) array);
    } else {
      content.duplicate().get((byte[]) array);
    }
  }

  void free() {
    LiteRt.destroy("TensorBuffer", buffer);
  }

  private Object checked(Object array) {
    if (array.getClass() != arrayType || Array.getLength(array) != length) {
      throw new IllegalArgumentException("Expected a " + arrayType + " of length " + length);
    }
    return array;
  }
}
