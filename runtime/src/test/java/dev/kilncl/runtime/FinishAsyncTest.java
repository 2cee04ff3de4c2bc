package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.TestDevices.message;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class FinishAsyncTest {
  private interface Impatience {
    void giveUp(CompletableFuture<Void> future);
  }

  private static final List<Impatience> WAYS =
      List.of(
          future -> future.cancel(true),
          future -> future.thenRun(() -> {}).cancel(true),
          future -> future.completeOnTimeout(null, 1, TimeUnit.MILLISECONDS).join(),
          future ->
              assertThrows(TimeoutException.class, () -> future.get(1, TimeUnit.MILLISECONDS)),
          future ->
              assertThrows(
                  CompletionException.class, future.orTimeout(1, TimeUnit.MILLISECONDS)::join),
          future -> {
            Thread.currentThread().interrupt();
            assertThrows(InterruptedException.class, future::get);
          });

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aFutureCompletesWithTheWorkOrItsFault(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue()) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      DeviceInts zero = context.ints(1);
      kernels.divide(1, new int[] {1}, new int[1]);
      try (Holding holding = new Holding(context, queue)) {
        CompletableFuture<Void> clean = queue.finishAsync();
        kernels.divide(1, zero, context.ints(1));
        CompletableFuture<Void> faulted = queue.finishAsync();
        assertThrows(TimeoutException.class, () -> clean.get(20, TimeUnit.MILLISECONDS));

        holding.release();
        assertThat(clean.thenApply(unused -> holding.held.get(0)).get()).isEqualTo(Holding.RESULT);
        assertThat(assertThrows(ExecutionException.class, faulted::get))
            .hasCauseThat()
            .isInstanceOf(ArithmeticException.class);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aCancelledFutureLeavesItsFault(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue()) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.divide(1, new int[] {1}, new int[1]);
      try (Holding holding = new Holding(context, queue)) {
        kernels.divide(1, context.ints(1), context.ints(1));
        assertThat(queue.finishAsync().cancel(true)).isTrue();
        holding.release();
      }
      assertThrows(ArithmeticException.class, queue::finish);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aCallbackMayCloseTheContext(Device device) throws Exception {
    DeviceContext context = DeviceContext.open(device);
    DeviceQueue queue = context.newQueue();
    DeviceInts array = context.ints(1);
    new FixtureLauncher(queue).increment(1, array, array);
    queue.finishAsync().thenRun(context::close).get();

    assertThat(context.stats().liveHandles()).isEqualTo(0);
    assertThat(message(IllegalStateException.class, queue::finish))
        .isEqualTo("The queue's context is closed");
    queue.close();
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void closingDoesNotWaitForWhatAFutureGaveUp(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      for (Impatience way : WAYS) {
        DeviceQueue queue = context.newQueue();
        try (Holding holding = new Holding(context, queue)) {
          way.giveUp(queue.finishAsync());
          queue.close();
          holding.release();
          assertThat(holding.held.get(0)).isEqualTo(Holding.RESULT);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aFaultMarksItsArraysUntilSomebodyLooksAtTheFuture(Device device) throws Exception {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts zero = context.ints(1);
        DeviceInts out = context.ints(1)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      kernels.divide(1, zero, out);
      assertThat(faultOf(context.finishAsync())).isInstanceOf(ArithmeticException.class);
      context.finish();
      assertThrows(ArithmeticException.class, out::download);

      kernels.divide(1, zero, out);
      assertThrows(CompletionException.class, context.finishAsync().thenRun(() -> {})::join);
      assertThat(out.download()).hasLength(1);

      // Each future carries only what is new, and closing throws none of it again.
      for (int round = 0; round < 70; round++) {
        kernels.divide(1, zero, out);
        assertThat(faultOf(context.finishAsync()).getSuppressed()).isEmpty();
      }
      context.finishAsync().join();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void callbacksThatWaitHoldUpNoOtherFuture(Device device) throws Exception {
    int many = 12;
    CountDownLatch started = new CountDownLatch(many);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    try (DeviceContext context = DeviceContext.open(device);
        Holding holding = new Holding(context, null)) {
      for (int i = 0; i < many; i++) {
        context
            .finishAsync()
            .thenRun(
                () -> {
                  started.countDown();
                  gate.join();
                });
      }
      holding.release();
      assertThat(started.await(60, TimeUnit.SECONDS)).isTrue();
    } finally {
      gate.complete(null);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aStageThatEndsForAReasonOfItsOwnTakesNoFault(Device device) {
    List<Consumer<CompletableFuture<Void>>> endings =
        List.of(
            stage -> stage.cancel(true),
            stage -> stage.complete(null),
            stage -> stage.completeExceptionally(new TimeoutException()));
    try (DeviceContext context = DeviceContext.open(device);
        DeviceQueue queue = context.newQueue()) {
      FixtureLauncher kernels = new FixtureLauncher(queue);
      kernels.divide(1, new int[] {1}, new int[1]);
      for (Consumer<CompletableFuture<Void>> ending : endings) {
        DeviceInts out = context.ints(1);
        try (Holding holding = new Holding(context, queue)) {
          kernels.divide(1, out, out);
          CompletableFuture<Void> future = queue.finishAsync();
          CompletableFuture<Void> stage = future.thenRun(() -> {});
          ending.accept(stage);
          holding.release();
          Eventually.assertEquals("whether the work has ended", true, future::isDone);
          stage.exceptionally(other -> null).join();
        }
        assertThrows(ArithmeticException.class, out::download);
      }
    }
  }

  /** Learns of a fault by a callback alone. */
  static Throwable faultOf(CompletableFuture<Void> future) throws Exception {
    CompletableFuture<Throwable> seen = new CompletableFuture<>();
    future.whenComplete((unused, fault) -> seen.complete(fault));
    return seen.get();
  }
}
