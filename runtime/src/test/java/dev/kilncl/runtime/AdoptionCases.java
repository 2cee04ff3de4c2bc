package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.RawOpenCl.assertCounts;
import static dev.kilncl.runtime.RawOpenCl.counts;
import static dev.kilncl.runtime.RawOpenCl.release;
import static dev.kilncl.runtime.RawOpenCl.releaseLast;
import static dev.kilncl.runtime.TestDevices.message;

import dev.kilncl.runtime.ChildCases.Case;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_device_partition_property;
import org.jocl.cl_mem;

/** Kiln takes references of its own to the caller's objects, and gives back just those. */
final class AdoptionCases {
  private static final cl_device_id DEVICE = findDevice();

  /** A pair as C lays it out. */
  record Pair(int first, int second) {}

  private AdoptionCases() {}

  @Case
  static void lookUpsUnderConstantCollectionLeaveTheCountsAlone() {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    List<Integer> before = counts(context, queue);
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<?> collector = onNewThread(() -> collectUntil(done));
    try (DeviceContext adopted = JoclInterop.adopt(queue)) {
      for (int i = 0; i < 100_000; i++) {
        // Every other loan is left to the collector.
        JoclInterop.Loan loan = JoclInterop.lend(adopted);
        assertThat(loan.context().getNativePointer()).isEqualTo(context.getNativePointer());
        if (i % 2 == 0) {
          loan.close();
        }
      }
      for (int i = 0; i < (TestDevices.FULL_SIZE ? 100_000 : 500); i++) {
        DeviceContext again = JoclInterop.adopt(queue);
        if (i % 2 == 0) {
          again.close();
        }
      }
    } finally {
      done.set(true);
    }
    collector.join();
    Eventually.assertCollectedTo("the counts", before, () -> counts(context, queue));
    release(queue, context);
  }

  @Case
  static void theThreadThatAdoptedMayEnd() throws InterruptedException {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    List<Integer> bare = counts(context, queue);
    cl_mem buffer = RawOpenCl.buffer(context, 1, 2, 3);
    List<Integer> before = counts(context, queue, buffer);
    CompletableFuture<DeviceContext> adopted = new CompletableFuture<>();
    CompletableFuture<DeviceQueue> own = new CompletableFuture<>();
    CompletableFuture<DeviceInts> array = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              adopted.complete(JoclInterop.adopt(context, DEVICE));
              own.complete(JoclInterop.adopt(adopted.join(), queue));
              array.complete(JoclInterop.adopt(adopted.join(), buffer, DeviceInts.class, 3));
            });
    thread.start();
    thread.join();
    assertThat(array.isDone()).isTrue();
    System.gc();

    List<Integer> during = counts(context, queue, buffer);
    for (int i = 0; i < before.size(); i++) {
      assertThat(during.get(i)).isGreaterThan(before.get(i));
    }
    new FixtureLauncher(own.join()).increment(3, array.join(), array.join());
    assertThat(RawOpenCl.read(queue, buffer, 0, 3)).isEqualTo(new int[] {2, 3, 4});
    adopted.join().close();
    releaseLast(buffer);
    assertCounts(bare, context, queue);
    release(queue, context);
  }

  @Case
  static void eachCloseGivesBackItsOwnReferenceOnce() {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    List<Integer> bare = counts(context, queue);
    cl_mem buffer = RawOpenCl.buffer(context, 1, 2, 3, 4);
    try (DeviceContext adopted = JoclInterop.adopt(context, DEVICE)) {
      JoclInterop.adopt(adopted, queue).close();
      assertCounts(bare.subList(1, 2), queue);

      DeviceQueue own = JoclInterop.adopt(adopted, queue);
      DeviceInts array = JoclInterop.adopt(adopted, buffer, DeviceInts.class, 4);
      DeviceInts twin = JoclInterop.adopt(adopted, buffer, DeviceInts.class, 4);
      new FixtureLauncher(own).increment(4, array, twin);
      array.close();
      array.close();
      assertThat(twin.download()).isEqualTo(new int[] {2, 3, 4, 5});
      twin.close();
      own.close();
      own.close();
      assertCounts(List.of(1), buffer);

      try (DeviceRecords<Pair> pairs = JoclInterop.adoptRecords(adopted, buffer, Pair.class, 2)) {
        assertThat(pairs.get(1)).isEqualTo(new Pair(4, 5));
      }
      try (DeviceInts fresh = adopted.ints(4)) {
        fresh.fill(9);
        adopted.finish();
      }
    }
    assertThat(RawOpenCl.read(queue, buffer, 0, 4)).isEqualTo(new int[] {2, 3, 4, 5});
    releaseLast(buffer);
    assertCounts(bare, context, queue);
    release(queue, context);
  }

  @Case
  static void theCallerMayReleaseFirstAndReuseItsObjects() {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    cl_mem buffer = RawOpenCl.buffer(context, 1, 2, 3);
    try (DeviceContext adopted = JoclInterop.adopt(queue);
        DeviceInts array = JoclInterop.adopt(adopted, buffer, DeviceInts.class, 3)) {
      release(buffer, queue, context);
      RawOpenCl.check(
          CL.clGetDeviceInfo(
              DEVICE, CL.CL_DEVICE_PARENT_DEVICE, Sizeof.POINTER, Pointer.to(buffer), null));
      assertThat(buffer.getNativePointer()).isEqualTo(0);
      System.gc();
      array.set(0, 7);
      assertThat(new FixtureLauncher(adopted).sum(3, array)).isEqualTo(12);
    }
  }

  @Case
  static void subBuffersAreArraysOfTheirOwn() {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    int step = (int) RawOpenCl.deviceInfo(DEVICE, CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Integer.SIZE;
    cl_mem parent = RawOpenCl.buffer(context, IntStream.range(0, 3 * step).toArray());
    cl_mem first = RawOpenCl.subBuffer(parent, step, step);
    cl_mem second = RawOpenCl.subBuffer(parent, 2 * step, step);
    List<Integer> before = counts(parent, first, second);
    try (DeviceContext adopted = JoclInterop.adopt(queue)) {
      DeviceInts in = JoclInterop.adopt(adopted, first, DeviceInts.class, step);
      DeviceInts out = JoclInterop.adopt(adopted, second, DeviceInts.class, step);
      assertThat(
              message(
                  IllegalArgumentException.class,
                  () -> JoclInterop.adopt(adopted, parent, DeviceInts.class, step + 1)))
          .contains("overlaps");
      new FixtureLauncher(adopted).increment(step, in, out);
      assertThat(out.get(0)).isEqualTo(step + 1);
      assertThat(JoclInterop.adopt(adopted, parent, DeviceInts.class, step).get(5)).isEqualTo(5);
    }
    assertThat(RawOpenCl.read(queue, parent, 8L * step, 1)).isEqualTo(new int[] {step + 1});
    assertCounts(before, parent, first, second);
    release(first, second, parent, queue, context);
  }

  @Case
  static void aBufferThatIsAdoptedAgainWaitsForItsEarlierUses() {
    cl_context context = RawOpenCl.context(DEVICE);
    int length = 1 << 20;
    cl_mem buffer = RawOpenCl.buffer(context, new int[length]);
    try (DeviceContext adopted = JoclInterop.adopt(context, DEVICE)) {
      FixtureLauncher kernels = new FixtureLauncher(adopted);
      try (DeviceInts array = JoclInterop.adopt(adopted, buffer, DeviceInts.class, length)) {
        for (int i = 0; i < 100; i++) {
          kernels.increment(length, array, array);
        }
      }
      assertThat(JoclInterop.adopt(adopted, buffer, DeviceInts.class, 1).get(0)).isEqualTo(100);
    }
    release(buffer, context);
  }

  @Case
  static void transfersWaitForTheCallersCommandsOnAnAdoptedQueue() {
    cl_context context = RawOpenCl.context(DEVICE);
    cl_command_queue queue = RawOpenCl.queue(context, DEVICE);
    cl_mem buffer = RawOpenCl.buffer(context, 0, 0);
    try (DeviceContext adopted = JoclInterop.adopt(queue);
        DeviceInts array = JoclInterop.adopt(adopted, buffer, DeviceInts.class, 2)) {
      assertThat(array.get(0)).isEqualTo(0);
      RawOpenCl.delay(context, queue);
      RawOpenCl.fill(queue, buffer, 0, 2, 5);
      assertThat(array.get(1)).isEqualTo(5);
      array.set(0, 6);
      assertThat(RawOpenCl.read(queue, buffer, 0, 2)).isEqualTo(new int[] {6, 5});
    }
    release(buffer, queue, context);
  }

  /** Where the driver cannot split the device, the whole one must keep its count of 1. */
  @Case
  static void aPartOfADeviceIsRetainedForAsLongAsItsContext() {
    boolean splits = RawOpenCl.deviceInfo(DEVICE, CL.CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1;
    cl_device_id device = splits ? part() : DEVICE;
    cl_context context = RawOpenCl.context(device);
    List<Integer> before = counts(device, context);
    Device seen;
    try (DeviceContext adopted = JoclInterop.adopt(context, device)) {
      seen = adopted.device();
      assertThat(RawOpenCl.count(device)).isAtLeast(before.get(0) + (splits ? 1 : 0));
      assertThat(adopted.upload(new int[] {4}).get(0)).isEqualTo(4);
    }
    assertCounts(before, device, context);
    release(context);
    if (splits) {
      release(device);
      assertThat(message(IllegalArgumentException.class, () -> DeviceContext.open(seen)))
          .contains("JoclInterop.adopt");
    }
  }

  private static cl_device_id part() {
    cl_device_partition_property properties = new cl_device_partition_property();
    properties.addProperty(CL.CL_DEVICE_PARTITION_EQUALLY, 1);
    int units = (int) RawOpenCl.deviceInfo(DEVICE, CL.CL_DEVICE_MAX_COMPUTE_UNITS);
    cl_device_id[] parts = new cl_device_id[units];
    RawOpenCl.check(CL.clCreateSubDevices(DEVICE, properties, units, parts, null));
    return parts[0];
  }

  private static cl_device_id findDevice() {
    try (DeviceContext context = DeviceContext.open(Children.openCl());
        JoclInterop.Loan loan = JoclInterop.lend(context)) {
      return loan.device();
    }
  }

  private static CompletableFuture<?> onNewThread(Runnable task) {
    return CompletableFuture.runAsync(task, each -> new Thread(each).start());
  }

  /** Leaves the other threads as much time as each collection takes. */
  private static void collectUntil(AtomicBoolean done) {
    while (!done.get()) {
      long start = System.nanoTime();
      System.gc();
      LockSupport.parkNanos(System.nanoTime() - start);
    }
  }
}
