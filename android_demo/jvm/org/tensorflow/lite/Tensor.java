package org.tensorflow.lite;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * A tensor in the runtime's memory. What is copied must have exactly its type and size. As in
 * LiteRT, an output buffer's position moves on, and an input's stays.
 */
public final class Tensor {
  private static final int FLOAT32 = 1;
  private static final int INT32 = 2;
  private static final int UINT8 = 3;
  // LiteRtRankedTensorType: an element type, a rank in 7 bits, then dimensions and strides.
  private static final int TYPE_BYTES = 128;
  private static final int RANK_OFFSET = 4;
  private static final int DIMENSIONS_OFFSET = 8;

  final Pointer buffer;
  private final ByteBuffer content;
  private final int elementType;
  private final int length;

  Tensor(Pointer environment, Pointer described, Pointer needs) {
    Memory type = new Memory(TYPE_BYTES);
    LiteRt.call("GetRankedTensorType", described, type);
    elementType = type.getInt(0);
    int[] shape = type.getIntArray(DIMENSIONS_OFFSET, type.getByte(RANK_OFFSET) & 0x7f);
    length = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    buffer = LiteRt.create("CreateManagedTensorBufferFromRequirements", environment, type, needs);
    long bytes = LiteRt.count("GetTensorBufferSize", buffer);
    content = LiteRt.create("GetTensorBufferHostMemory", buffer).getByteBuffer(0, bytes);
  }

  public int numElements() {
    return length;
  }

  void write(Object source) {
    if (source instanceof int[] array) {
      expect(INT32, array.length, ByteOrder.nativeOrder());
      content.asIntBuffer().put(array);
    } else {
      IntBuffer ints = (IntBuffer) source;
      expect(INT32, ints.capacity(), ints.order());
      expect(INT32, ints.remaining(), ints.order());
      content.asIntBuffer().put(ints.duplicate());
    }
  }

  void read(Object target) {
    if (target instanceof FloatBuffer floats) {
      expect(FLOAT32, floats.remaining(), floats.order());
      floats.put(content.asFloatBuffer().limit(length));
    } else if (target instanceof IntBuffer ints) {
      expect(INT32, ints.remaining(), ints.order());
      ints.put(content.asIntBuffer().limit(length));
    } else {
      expect(UINT8, ((byte[]) target).length, ByteOrder.nativeOrder());
      content.get(0, (byte[]) target);
    }
  }

  void free() {
    LiteRt.destroy("TensorBuffer", buffer);
  }

  private void expect(int type, int count, ByteOrder order) {
    if (type != elementType || count != length || order != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException("Expected " + length + " of type " + elementType);
    }
  }
}
