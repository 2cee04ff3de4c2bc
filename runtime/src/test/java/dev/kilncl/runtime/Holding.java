package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launchpad;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps a queue busy with a kernel until told to stop, or for ever. */
final class Holding implements AutoCloseable {
  /** What the kernel leaves in {@link #held} as it ends. */
  static final int RESULT = 7;

  private static final KernelClass KERNELS = new Compiled();

  /** Stands in for the flag on the JVM device, whose kernels cannot see past a slice. */
  private static volatile boolean released;

  /** The array that the kernel uses. */
  final DeviceInts held;

  private final DeviceInts flags;

  /** Uses the context's own queue if none is given. */
  Holding(DeviceContext context, @Nullable DeviceQueue queue) {
    flags = context.ints(2);
    held = flags.slice(0, 1);
    Launchpad launchpad = queue == null ? KERNELS.on(context) : KERNELS.on(queue);
    // A first round that ends at once, so that the driver has compiled all that it needs.
    release();
    launch(launchpad, 0, held);
    context.finish();
    released = false;
    flags.upload(new int[2]);
    launch(launchpad, 0, held);
  }

  static void forever(DeviceContext context, DeviceInts zero) {
    launch(KERNELS.on(context), 1, zero);
  }

  void release() {
    released = true;
    flags.set(1, 1);
  }

  @Override
  public void close() {
    release();
    held.close();
    flags.close();
  }

  private static void launch(Launchpad launchpad, int kernel, DeviceInts flag) {
    launchpad.run(kernel, 1, flag);
  }

  private static final class Compiled extends KernelClass {
    Compiled() {
      super(Holding.class.getName(), "Holding", "hold(int,int[])", "forever(int,int[])");
    }

    @Override
    protected InputStream open(String name) {
      return Holding.class.getResourceAsStream(name);
    }

    @Override
    protected MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }

    @Override
    protected void runOnJvm(int kernel, JvmWork work) {
      while (kernel == 1 || !released) {
        LockSupport.parkNanos(100_000);
      }
      ((int[]) work.arguments()[1])[0] = RESULT;
    }
  }
}
