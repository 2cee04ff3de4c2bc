package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel that never ends, in a process of its own. */
class StuckKernelTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jvm"})
  void itBlocksNothingButThoseWhoWaitForIt(String device) throws Exception {
    ChildProcess.Output output =
        new ChildJvm(folder, Child.class, device)
            .options("-Xmx64m", "-Dkiln.longwait.seconds=1")
            .run();

    assertThat(output.out())
        .containsExactly(
            "timed out on Holding.forever",
            "collected",
            "unrelated 42",
            "timed out on Holding.forever",
            "closed",
            "the waiter got IllegalStateException",
            "another context 5",
            "closed that too")
        .inOrder();
    assertThat(output.err()).contains("\"reader\" has waited 1 s for the kernel Holding.forever");
  }

  @Test
  void itDoesNotBlockExit() throws Exception {
    assertThat(new ChildJvm(folder, Abandoner.class).run(3).out()).containsExactly("enqueued");
  }

  @Test
  @Tag(Matrix.TAG)
  void itDoesNotBlockVirtualThreads() throws Exception {
    ChildJvm child =
        new ChildJvm(folder, Virtual.class)
            .javaHome(Matrix.jdk(25))
            .options(
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.virtualThreadScheduler.maxPoolSize=1");
    assertThat(child.run().out()).containsExactly("one carrier served 100 beside 20 that wait");
  }

  @Test
  void anIdleContextClosesThoughAnotherHoldsEveryCore() throws Exception {
    ChildJvm child = new ChildJvm(folder, Crowded.class).environment("POCL_MAX_PTHREAD_COUNT", "1");
    assertThat(child.run().out()).containsExactly("closed after 3");
  }

  static final class Virtual {
    public static void main(String[] arguments) throws Exception {
      ExecutorService threads =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      DeviceContext context = DeviceContext.open(TestDevices.openCl());
      DeviceInts stuck = context.ints(1);
      Holding.forever(context, stuck);
      List<Future<?>> waiting = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        waiting.add(threads.submit(() -> context.finish()));
        waiting.add(threads.submit(() -> stuck.get(0)));
      }
      int served = 0;
      for (int i = 0; i < 100; i++) {
        Thread.sleep(2);
        served += threads.submit(() -> 1).get();
      }
      waiting.removeIf(Future::isDone);
      System.out.println(
          "one carrier served " + served + " beside " + waiting.size() + " that wait");
    }
  }

  static final class Crowded {
    public static void main(String[] arguments) {
      DeviceContext idle = DeviceContext.open(TestDevices.openCl());
      int value = idle.upload(new int[] {3}).get(0);
      DeviceContext busy = DeviceContext.open(TestDevices.openCl());
      Holding.forever(busy, busy.ints(1));
      idle.close();
      System.out.println("closed after " + value);
    }
  }

  static final class Abandoner {
    public static void main(String[] arguments) {
      DeviceContext context = DeviceContext.open(TestDevices.openCl());
      Holding.forever(context, context.ints(1));
      System.out.println("enqueued");
      System.exit(3);
    }
  }

  static final class Child {
    private static volatile byte[] garbage;

    public static void main(String[] arguments) throws Exception {
      Device device = arguments[0].equals("jvm") ? Device.jvm() : TestDevices.openCl();
      DeviceContext other = DeviceContext.open(device);
      DeviceContext context = DeviceContext.open(device);
      DeviceInts stuck = context.ints(1);
      Holding.forever(context, stuck);
      timeOut(context);
      FutureTask<int[]> read = new FutureTask<>(stuck::download);
      new Thread(read, "reader").start();
      Thread.sleep(1500);

      for (int i = 0; i < 1000; i++) {
        garbage = new byte[1 << 20];
      }
      System.gc();
      System.out.println("collected");

      // Enough closed arrays that the pool would like to release some.
      for (int i = 0; i < 300; i++) {
        context.ints(1 + 8 * i).close();
      }
      System.out.println("unrelated " + context.upload(new int[] {42}).get(0));

      // A driver may hold a build, and other calls behind it, until the kernel ends.
      Thread builder = new Thread(new FutureTask<>(() -> new FixtureLauncher(context).series(4)));
      builder.start();
      Thread.sleep(1000);
      timeOut(context);

      context.close();
      System.out.println("closed");
      try {
        read.get();
      } catch (ExecutionException e) {
        System.out.println("the waiter got " + e.getCause().getClass().getSimpleName());
      }
      builder.interrupt();
      builder.join();
      System.out.println("another context " + other.upload(new int[] {5}).get(0));
      other.close();
      System.out.println("closed that too");
    }

    private static void timeOut(DeviceContext context) {
      try {
        context.finish(Duration.ofMillis(100));
      } catch (KilnTimeoutException e) {
        System.out.println(
            e.getMessage().contains("Holding.forever") ? "timed out on Holding.forever" : e);
      }
    }
  }
}
