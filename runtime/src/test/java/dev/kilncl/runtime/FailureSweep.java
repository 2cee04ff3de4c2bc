package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kilncl.runtime.ChildCases.Case;
import dev.kilncl.runtime.internal.driver.DeviceInfo;
import dev.kilncl.runtime.internal.driver.Foreign;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;

/**
 * Uses all parts of the runtime, again and again, while each driver call in turn fails. A step may
 * throw, but never gives a wrong result, works when it is repeated, and leaves nothing behind.
 */
final class FailureSweep {
  /** Each failure that no caller can be told of is logged. */
  private static final Logger LOG = Logger.getLogger("dev.kilncl");

  /** Several chunks of a large transfer. */
  private static final int LARGE = (1 << 20) + 100;

  private static final int[] SOURCE = new int[LARGE];
  private static final int[] TARGET = new int[LARGE];

  private static int joclExceptions;

  private final cl_context rawContext;
  private final cl_device_id rawDevice;
  private final cl_command_queue rawQueue;
  private final cl_mem rawBuffer;

  /** A part of the whole, which starts from a new context. */
  private interface Step {
    void run(DeviceContext context);
  }

  private FailureSweep(JoclInterop.Loan loan) {
    rawContext = loan.context();
    rawDevice = loan.device();
    rawQueue = RawOpenCl.queue(rawContext, rawDevice);
    rawBuffer = RawOpenCl.buffer(rawContext, 0, 0);
  }

  @Case
  static void withJoclsExceptionsOff() {
    assertThat(sweep(false)).isEqualTo(0);
  }

  @Case
  static void withJoclsExceptionsOn() {
    assertThat(sweep(true)).isGreaterThan(50);
  }

  /** Returns how many of the failures came as JOCL's exceptions. */
  private static int sweep(boolean exceptions) {
    LOG.setLevel(Level.OFF);
    System.setProperty("kiln.test.pieceIndices", "64");
    Arrays.setAll(SOURCE, i -> i);
    try (DeviceContext owner = DeviceContext.open(new Device(ThriftyDriver.INSTANCE));
        JoclInterop.Loan loan = JoclInterop.lend(owner)) {
      CL.setExceptionsEnabled(exceptions);
      joclExceptions = 0;
      FailureSweep sweep = new FailureSweep(loan);
      int failures = 0;
      for (DeviceInfo info : TestDevices.treatments()) {
        failures += sweep.sweep(info, false, FailureSweep::launchOnJavaArrays);
        failures += sweep.sweep(info, false, FailureSweep::launchInPieces);
        failures += sweep.sweep(info, false, FailureSweep::transferMuch);
        failures += sweep.sweep(info, false, FailureSweep::fillAndCopy);
        failures += sweep.sweep(info, false, FailureSweep::crossQueues);
        failures += sweep.sweep(info, false, FailureSweep::fault);
        failures += sweep.sweep(info, false, FailureSweep::keepValues);
        failures += sweep.sweep(info, false, FailureSweep::launchAgain);
        // A program makes many calls, and llvmpipe compiles anew for the context of each.
        if (!TestDevices.driver().info().isRusticl()) {
          failures += sweep.sweep(info, false, FailureSweep::runProgram);
        }
        failures += sweep.sweep(info, true, sweep::share);
      }
      RawOpenCl.releaseLast(sweep.rawBuffer);
      RawOpenCl.assertCounts(List.of(1), sweep.rawQueue);
      RawOpenCl.release(sweep.rawQueue);
      System.out.println(failures + " driver calls failed in turn");
      return joclExceptions;
    }
  }

  /** Returns how many calls failed. */
  private int sweep(DeviceInfo info, boolean adopts, Step step) {
    WatchedDriver sound = WatchedDriver.thrifty(info);
    run(sound, adopts, step);
    Set<String> methods = sound.methodsCalled();
    int failures = 0;
    for (String method : methods) {
      for (int successes = 0; ; successes++) {
        WatchedDriver driver = WatchedDriver.thrifty(info);
        driver.refuseAfter(method, successes);
        try {
          run(driver, adopts, step);
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError(
              "On " + info.name() + ", when " + method + " fails after " + successes + " calls", e);
        }
        if (!driver.hasFailed()) {
          break;
        }
        failures++;
      }
    }
    return failures;
  }

  private void run(WatchedDriver driver, boolean adopts, Step step) {
    try (DeviceContext context = open(driver.device(), adopts)) {
      try {
        step.run(context);
      } catch (KilnException e) {
        accept(driver, e);
        repeat(context, step);
      }
      Eventually.assertEquals("the bytes in use", 0L, () -> context.stats().deviceBytes());
    } catch (KilnException e) {
      accept(driver, e);
    }
    driver.assertBalanced();
  }

  private record Table(int[] keys, int[][] rows) {}

  private static void keepValues(DeviceContext context) {
    try (DeviceContext scope = context.scope()) {
      int[][] rows = {{1}, {2, 3}};
      assertThat(scope.uploadValue(new Table(new int[1], rows)).download().rows()).isEqualTo(rows);
    }
  }

  /** Makes a further kernel object, and leaves a reduction's result on the device. */
  private static void launchAgain(DeviceContext context) {
    try (DeviceContext scope = context.scope()) {
      FixtureLauncher kernels = new FixtureLauncher(scope);
      DeviceInts a = scope.ints(1);
      DeviceInts b = scope.ints(1);
      for (int round = 0; round < 2; round++) {
        kernels.increment(1, a, b);
        kernels.increment(1, b, a);
      }
      DeviceLongs sum = scope.longs(1);
      kernels.sumInto(sum, 1, a);
      assertThat(sum.get(0)).isEqualTo(4);
    }
  }

  /** The second round has its fold read ahead. */
  private static void runProgram(DeviceContext context) {
    int[] values = new int[70];
    Arrays.fill(values, 30);
    assertThat(ProgramFixture.run(context, values, 2)).isEqualTo(70 * (3 + 33));
    assertThat(values[69]).isEqualTo(33);
  }

  private DeviceContext open(Device device, boolean adopts) {
    return adopts
        ? JoclInterop.adopt(
            device,
            Foreign.borrow(rawContext, "context"),
            Foreign.borrow(rawDevice, "device"),
            Foreign.borrow(rawQueue, "queue"))
        : DeviceContext.open(device);
  }

  private static void accept(WatchedDriver driver, KilnException failure) {
    if (!driver.hasFailed()) {
      throw new AssertionError("Nothing was made to fail", failure);
    }
    assertThat(failure).hasMessageThat().containsMatch("CL_INVALID_|Injected failure");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      joclExceptions += cause instanceof CLException ? 1 : 0;
    }
  }

  private static void repeat(DeviceContext context, Step step) {
    try {
      // The step may have ended between a fault and the call that would have thrown it.
      faults(context::finish);
      step.run(context);
    } catch (KilnException e) {
      throw new AssertionError("The context is not usable after a failure", e);
    }
  }

  private static void launchOnJavaArrays(DeviceContext context) {
    FixtureLauncher kernels = new FixtureLauncher(context);
    int[] out = new int[2];
    kernels.divide(2, new int[] {1, 2}, out);
    assertThat(kernels.sum(2, out)).isEqualTo(150);
  }

  private static void launchInPieces(DeviceContext context) {
    float[] x = new float[130];
    Arrays.fill(x, 1);
    float[] y = new float[x.length];
    new FixtureLauncher(context).saxpy(x.length, 1, x, y);
    assertThat(y).isEqualTo(x);
  }

  private static void transferMuch(DeviceContext context) {
    try (DeviceInts array = context.upload(SOURCE)) {
      Arrays.fill(TARGET, -1);
      array.download(TARGET);
      assertThat(Arrays.mismatch(TARGET, SOURCE)).isEqualTo(-1);
    }
  }

  private static void fillAndCopy(DeviceContext context) {
    try (DeviceInts array = context.ints(4);
        DeviceInts head = array.slice(0, 3);
        DeviceInts tail = array.slice(1, 4)) {
      head.fill(7);
      head.set(0, 1);
      tail.copyFrom(head);
      assertThat(array.download()).isEqualTo(new int[] {1, 1, 7, 7});
    }
  }

  private static void crossQueues(DeviceContext context) {
    try (DeviceQueue queue = context.newQueue();
        DeviceInts array = context.ints(1 << 16)) {
      new FixtureLauncher(context).increment(array.length(), array, array);
      new FixtureLauncher(queue).increment(array.length(), array, array);
      join(queue);
      assertThat(array.get(9)).isEqualTo(2);
    }
  }

  private static void fault(DeviceContext context) {
    try (DeviceQueue queue = context.newQueue();
        DeviceInts array = context.ints(2)) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.divide(2, array, array);
      boolean isThrown;
      try {
        isThrown = faults(array::download);
      } catch (KilnException e) {

        assertWithMessage("the fault is kept").that(faults(array::download)).isTrue();
        throw e;
      }
      assertWithMessage("the fault is thrown").that(isThrown).isTrue();
      array.fill(4);
      kernels.divide(2, array, array);
      assertThat(array.download()).isEqualTo(new int[] {25, 25});
    }
  }

  private void share(DeviceContext context) {
    try (DeviceQueue queue = JoclInterop.adopt(context, rawQueue);
        DeviceInts adopted = JoclInterop.adopt(context, rawBuffer, DeviceInts.class, 2);
        DeviceInts own = context.ints(2)) {
      try (JoclInterop.Loan loan = JoclInterop.lend(queue, own, adopted)) {
        RawOpenCl.fill(loan.queue(), loan.buffer(own), 0, 2, 5);
      }
      new FixtureLauncher(context).increment(2, own, adopted);
      assertThat(adopted.download()).isEqualTo(new int[] {6, 6});
      adopted.fill(0);
    }
  }

  private static void join(DeviceQueue queue) {
    try {
      queue.finishAsync().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof KilnException cause ? cause : e;
    }
  }

  private static boolean faults(Runnable call) {
    try {
      call.run();
      return false;
    } catch (ArithmeticException e) {
      return true;
    }
  }
}
