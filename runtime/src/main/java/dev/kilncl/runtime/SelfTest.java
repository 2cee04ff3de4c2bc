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
  private static final int SPECIAL = 3;
  private static final int COLLECT = 4;
  private static final int SUB_GROUP = 32;

  private volatile String step = "opening a context";

  SelfTest() {
    super(
        SelfTestKernels.class.getName(),
        "SelfTestKernels",
        "compute(int,float[],float[])",
        "gather(int,int[],int[])",
        "mirror(dev.kilncl.kernel.WorkItem,int[])",
        "special(int,float[],float[])",
        "collect(dev.kilncl.kernel.WorkItem,int[],int[])");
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
      step = "filling arrays";
      checkFills(context);
      step = "computing with floats";
      checkFloats(launchpad);
      step = "computing with zeros, infinities and NaN";
      checkSpecialValues(launchpad);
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
      step = "running collective operations";
      checkCollectives(launchpad, numbers);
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

  /** Fills the narrowest and the widest elements, in a slice that is not aligned. */
  private static void checkFills(DeviceContext context) {
    byte[] bytes = new byte[LENGTH];
    long[] longs = new long[LENGTH];
    Arrays.fill(bytes, 3, LENGTH - 2, (byte) -7);
    Arrays.fill(longs, 3, LENGTH - 2, Long.MIN_VALUE + 5);
    try (DeviceBytes narrow = context.bytes(LENGTH);
        DeviceLongs wide = context.longs(LENGTH);
        DeviceBytes narrowPart = narrow.slice(3, LENGTH - 2);
        DeviceLongs widePart = wide.slice(3, LENGTH - 2)) {
      narrowPart.fill(bytes[3]);
      widePart.fill(longs[3]);
      require(Arrays.equals(narrow.download(), bytes) && Arrays.equals(wide.download(), longs));
    }
  }

  private static void checkSpecialValues(Launchpad launchpad) {
    float[] x = {0f, -0f, -29, 3e38f, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, Float.NaN};
    float[] expected = new float[x.length * SelfTestKernels.SPECIAL_RESULTS];
    for (int i = 0; i < x.length; i++) {
      SelfTestKernels.special(i, x, expected);
    }
    float[] found = new float[expected.length];
    launchpad.run(SPECIAL, x.length, x, found);
    require(Arrays.equals(found, expected));
  }

  private static void checkCollectives(Launchpad launchpad, int[] values) {
    int size = SelfTestKernels.WIDE_GROUP;
    int[] found = new int[2 * size * SelfTestKernels.COLLECTIVE_RESULTS];
    launchpad.run(COLLECT, Grid.groups(2), values, found);
    for (int i = 0; i < 2 * size; i++) {
      int group = i - i % size;
      int team = i - i % SUB_GROUP;
      int[] expected = {
        Arrays.stream(values, group, i).sum(),
        Arrays.stream(values, team, team + SUB_GROUP).sum(),
        IntStream.range(0, SUB_GROUP).map(k -> values[team + k] % 3 == 0 ? 1 << k : 0).sum(),
        values[group + (i + 1) % size]
      };
      int at = i * expected.length;
      require(Arrays.equals(found, at, at + expected.length, expected, 0, expected.length));
    }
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
    } else if (kernel == COLLECT) {
      SelfTestKernels.collect((WorkItem) arguments[0], (int[]) arguments[1], (int[]) arguments[2]);
      return;
    }
    int sum = 0;
    for (long[] at = work.indices(); at[0] < work.end(); at[0]++) {
      if (kernel == COMPUTE) {
        SelfTestKernels.compute((int) at[0], (float[]) arguments[1], (float[]) arguments[2]);
      } else if (kernel == SPECIAL) {
        SelfTestKernels.special((int) at[0], (float[]) arguments[1], (float[]) arguments[2]);
      } else {
        sum += SelfTestKernels.gather((int) at[0], (int[]) arguments[1], (int[]) arguments[2]);
      }
    }
    if (kernel == GATHER) {
      work.result(sum);
    }
  }
}
