package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every fault is thrown or logged, and only one of these. A fault's index says which it is. */
class UnreadFaultTest {
  private static final Pattern INDEX = Pattern.compile("(?<=Fixture.divide at i = )\\d+");

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jvm"})
  void whatNobodyReadIsLoggedByTheEnd(String device) throws Exception {
    ChildProcess.Output output = new ChildJvm(folder, Child.class, device).run();
    assertThat(output.out()).containsExactly("logged 0", "logged 1").inOrder();
    List<String> printed = INDEX.matcher(output.err()).results().map(MatchResult::group).toList();
    assertThat(printed).containsExactly("2", "3", "4", "5", "6", "7");
  }

  static final class Child {
    private static final int SEEN = 9;
    private static final Logger LOG = Logger.getLogger("dev.kilncl");

    private static volatile CountDownLatch logged;
    private static volatile List<Object> kept;

    public static void main(String[] arguments) throws Exception {
      Device device = arguments[0].equals("jvm") ? Device.jvm() : Children.openCl();
      LOG.setFilter(
          entry -> {
            INDEX
                .matcher(String.valueOf(entry.getThrown()))
                .results()
                .forEach(index -> System.out.println("logged " + index.group()));
            logged.countDown();
            return false;
          });
      onAThreadThatEnds(device);
      DeviceContext context = DeviceContext.open(device);
      withADroppedFuture(context);
      seenInEachWay(context);

      DeviceContext closed = DeviceContext.open(device);
      fault(closed, 2);
      CompletableFuture<Void> unread = closed.finishAsync();
      fault(context, 3);
      CompletableFuture<Void> timed = context.finishAsync().orTimeout(1, TimeUnit.HOURS);
      awaitDone(unread);
      awaitDone(timed);
      closed.close();
      fault(context, 4);
      fault(DeviceContext.shared(device), 5);
      DeviceContext abandoned = DeviceContext.open(device);
      fault(abandoned, 6);
      kept = List.of(context, unread, timed);
      Children.atExit(
          () -> {
            // Long enough for Kiln's own hook to have ended.
            LockSupport.parkNanos(300_000_000);
            assertThrows(ArithmeticException.class, fault(context, SEEN)::download);
            fault(context, 7);
          });
      Children.atExit(() -> closeWithoutWaiting(abandoned));
    }

    private static void onAThreadThatEnds(Device device) throws Exception {
      logged = new CountDownLatch(1);
      try (DeviceContext context = DeviceContext.shared(device)) {
        Thread worker = new Thread(() -> fault(context, 0));
        worker.start();
        worker.join();
      }
      logged.await();
    }

    private static void withADroppedFuture(DeviceContext context) throws Exception {
      logged = new CountDownLatch(1);
      fault(context, 1);
      awaitDone(context.finishAsync().thenRun(() -> {}));
      do {
        System.gc();
      } while (!logged.await(20, TimeUnit.MILLISECONDS));
    }

    private static void seenInEachWay(DeviceContext context) throws Exception {
      assertThrows(ArithmeticException.class, fault(context, SEEN)::download);
      fault(context, SEEN);
      assertThrows(CompletionException.class, context.finishAsync()::join);
      fault(context, SEEN);
      FinishAsyncTest.faultOf(context.finishAsync());
      fault(context, SEEN);
      awaitDone(context.finishAsync().thenRun(() -> {}).exceptionally(fault -> null));
      DeviceInts spoilt = fault(context, SEEN);
      awaitDone(context.finishAsync());
      assertThrows(ArithmeticException.class, spoilt::download);
    }

    private static void closeWithoutWaiting(DeviceContext context) {
      Thread.currentThread().interrupt();
      try {
        context.close();
      } catch (ArithmeticException known) {
        known.printStackTrace();
      }
    }

    private static void awaitDone(CompletableFuture<?> future) {
      while (!future.isDone()) {
        LockSupport.parkNanos(100_000);
      }
    }

    private static DeviceInts fault(DeviceContext context, int index) {
      int[] divisors = new int[index + 1];
      Arrays.fill(divisors, 0, index, 1);
      DeviceInts array = context.upload(divisors);
      new FixtureLauncher(context).divide(divisors.length, array, array);
      return array;
    }
  }
}
