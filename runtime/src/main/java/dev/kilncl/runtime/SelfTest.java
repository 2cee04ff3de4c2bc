package dev.kilncl.runtime;

import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launchpad;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a few kernels on a device, and compares what they do with Java. */
final class SelfTest extends KernelClass {
  private static final int LENGTH = 1 << 16;
  private static final int COMPUTE = 0;
  private static final int GATHER = 1;
  private static final int MIRROR = 2;

  private volatile String step = "opening a context";

  SelfTest() {
    super(
        SelfTestKernels.class.getName(),
        "SelfTestKernels",
        "compute(int,float[],float[])",
        "gather(int,int[],int[])",
        "mirror(dev.kilncl.kernel.WorkItem,int[])");
  }

  /** Returns what the test is at, or was at when it failed. */
  String step() {
    return step;
  }

  /** Throws if anything fails or differs. */
  void run(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      Launchpad launchpad = on(context);
      int[] numbers = IntStream.range(0, LENGTH).toArray();
      step = "copying to the device and back";
      DeviceInts onDevice = context.upload(numbers);
      require(Arrays.equals(onDevice.download(), numbers));
      step = "computing with floats";
      checkFloats(launchpad);
      step = "running a reduction";
      require(
          launchpad
              .reduce(GATHER, LENGTH, onDevice, onDevice)
              .equals(Arrays.stream(numbers).sum()));
      step = "catching a bad index";
      require(faults(launchpad));
      step = "running a group kernel";
      launchpad.run(MIRROR, Grid.items(SelfTestKernels.GROUP * 2), numbers);
      require(
          IntStream.range(0, SelfTestKernels.GROUP * 2)
              .allMatch(i -> numbers[i] == (i ^ (SelfTestKernels.GROUP - 1))));
      step = "closing the context";
      onDevice.close();
    }
  }

  private static void checkFloats(Launchpad launchpad) {
    float[] x = new float[LENGTH];
    float[] expected = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      x[i] = i / 7f;
      SelfTestKernels.compute(i, x, expected);
    }
    float[] found = new float[LENGTH];
    launchpad.run(COMPUTE, LENGTH, x, found);
    require(Arrays.equals(found, expected));
  }

  private static boolean faults(Launchpad launchpad) {
    try {
      launchpad.reduce(GATHER, 1, new int[] {1}, new int[1]);
      return false;
    } catch (ArrayIndexOutOfBoundsException expected) {
      return true;
    }
  }

  private static void require(boolean isAsInJava) {
    if (!isAsInJava) {
      throw new KilnException("The result differs from Java's");
    }
  }

  @Override
  protected @Nullable InputStream open(String name) {
    return SelfTest.class.getResourceAsStream(name);
  }

  @Override
  protected MethodHandles.Lookup lookup() {
    return MethodHandles.lookup();
  }

  @Override
  protected void runOnJvm(int kernel, JvmWork work) {
    Object[] arguments = work.arguments();
    if (kernel == MIRROR) {
      SelfTestKernels.mirror((WorkItem) arguments[0], (int[]) arguments[1]);
      return;
    }
    int sum = 0;
    for (long[] at = work.indices(); at[0] < work.end(); at[0]++) {
      if (kernel == COMPUTE) {
        SelfTestKernels.compute((int) at[0], (float[]) arguments[1], (float[]) arguments[2]);
      } else {
        sum += SelfTestKernels.gather((int) at[0], (int[]) arguments[1], (int[]) arguments[2]);
      }
    }
    if (kernel == GATHER) {
      work.result(sum);
    }
  }
}
