package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/**
 * Stands in for the launcher of a program. Each round divides 100 by every value, through a new
 * array. The result is the sum of the quotients of all rounds.
 */
final class ProgramFixture extends KernelClass {
  private static final ProgramFixture KERNELS = new ProgramFixture();

  private ProgramFixture() {
    super(ProgramFixture.class.getName(), "ProgramFixture");
  }

  /** Takes a Java array or a device array. */
  static long run(DeviceContext context, Object values, int rounds) {
    return (long) KERNELS.on(context).call("run(int[],int)", new Object[] {values, rounds});
  }

  @Override
  protected InputStream open(String name) {
    return ProgramFixture.class.getResourceAsStream(name);
  }

  @Override
  protected MethodHandles.Lookup lookup() {
    return MethodHandles.lookup();
  }

  @Override
  protected void runOnJvm(int kernel, JvmWork work) {
    throw new UnsupportedOperationException("A program has no kernels for the JVM");
  }
}
