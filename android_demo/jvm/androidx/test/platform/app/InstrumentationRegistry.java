package androidx.test.platform.app;

import android.content.Context;

/** Test only: lets the on-device tests run on the JVM. It is its own Instrumentation. */
public final class InstrumentationRegistry {
  public static InstrumentationRegistry getInstrumentation() {
    return new InstrumentationRegistry();
  }

  public Context getTargetContext() {
    return new Context();
  }
}
