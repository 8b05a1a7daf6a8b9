package org.tensorflow.lite;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;

/** LiteRT's C functions, which return a status and put their result in a last argument. */
final class LiteRt {
  private static final NativeLibrary LIBRARY = NativeLibrary.getInstance("LiteRt");

  static {
    Native.register(LiteRt.class, LIBRARY);
  }

  private LiteRt() {}

  // Bound directly, since it is the one call that gets timed.
  private static native int LiteRtRunCompiledModel(
      Pointer compiled, long signature, long inputCount, Pointer in, long outputCount, Pointer out);

  static void run(
      Pointer compiled, long signature, int inputCount, Pointer in, int outputCount, Pointer out) {
    check("Run", LiteRtRunCompiledModel(compiled, signature, inputCount, in, outputCount, out));
  }

  static void call(String name, Object... arguments) {
    check(name, LIBRARY.getFunction("LiteRt" + name).invokeInt(arguments));
  }

  static Pointer create(String name, Object... arguments) {
    PointerByReference result = new PointerByReference();
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = result;
    call(name, all);
    return result.getValue();
  }

  static long count(String name, Object... arguments) {
    return Pointer.nativeValue(create(name, arguments));
  }

  static String string(String name, Object... arguments) {
    return create(name, arguments).getString(0);
  }

  static void destroy(String kind, Pointer handle) {
    LIBRARY.getFunction("LiteRtDestroy" + kind).invokeVoid(new Object[] {handle});
  }

  private static void check(String name, int status) {
    if (status != 0) {
      throw new IllegalArgumentException("LiteRT's " + name + " gave status " + status);
    }
  }
}
