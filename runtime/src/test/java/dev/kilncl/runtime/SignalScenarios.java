package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** What {@link SignalTest} runs. */
final class SignalScenarios {
  private static volatile int zero;
  private static volatile int[] nothing;

  private SignalScenarios() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "each-step" -> eachStep();
      case "without-seccomp" -> {
        refuseSeccomp();
        eachStep();
      }
      case "busy-thread" -> besideABusyThread();
      case "children" -> children();
      case "jocl-first" -> {
        Children.startDriversWithJocl();
        Children.openCl();
        System.out.println(traps());
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void eachStep() throws Exception {
    Children.atExit(() -> System.out.println("hook"));
    String before = signalMask();
    Device device = Children.openCl();
    System.out.println("discovery " + traps());
    try (DeviceContext context = DeviceContext.open(device)) {
      System.out.println("context " + traps());
      DeviceInts array = Children.enqueue(context);
      System.out.println("build " + traps());
      array.download();
      System.out.println("launch " + traps());
    }
    Runnable overlapping =
        () -> {
          Children.compute();
          System.out.println("new thread " + traps());
        };
    Thread first = new Thread(overlapping);
    Thread second = new Thread(overlapping);
    first.start();
    second.start();
    first.join();
    second.join();
    System.out.println("same mask: " + signalMask().equals(before));
    System.out.println("waiting");
    Children.awaitParent();
  }

  /** Makes prctl and seccomp fail on x86-64, as a sandbox may, here and on the threads to come. */
  private static void refuseSeccomp() {
    long[] code = {
      0x20,
      157L << 32 | 0x010015,
      317L << 32 | 0x01000015,
      0x50001L << 32 | 6,
      0x7fff0000L << 32 | 6
    };
    try (Memory program = new Memory(16 + 8L * code.length)) {
      program.setLong(0, code.length);
      program.setPointer(8, program.share(16));
      program.write(16, code, 0, code.length);
      Function prctl = Children.cFunction("prctl");
      prctl.invokeInt(new Object[] {38, 1L, 0L, 0L, 0L});
      prctl.invokeInt(new Object[] {22, 2L, program, 0L, 0L});
      assertThat(prctl.invokeInt(new Object[] {21, 0L, 0L, 0L, 0L})).isEqualTo(-1);
    }
  }

  /** One thread traps all the time, and looks at the handlers, while another starts the driver. */
  private static void besideABusyThread() throws Exception {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    AtomicBoolean isOver = new AtomicBoolean();
    List<Long> handlers = handlers();
    Thread busy =
        new Thread(
            () -> {
              do {
                seen.add(thrownBy(() -> 7 / zero));
                seen.add(thrownBy(() -> nothing.length));
                seen.add(handlers().equals(handlers) ? "same handlers" : "other handlers");
              } while (!isOver.get());
            });
    busy.start();
    try {
      System.out.println(Children.compute());
    } finally {
      isOver.set(true);
      busy.join();
    }
    System.out.println(new TreeSet<>(seen));
  }

  /** Returns those of SIGFPE, SIGSEGV and SIGTERM. */
  private static List<Long> handlers() {
    return Stream.of(8, 11, 15)
        .map(
            signal -> {
              long[] action = new long[32];
              Children.cFunction("sigaction").invokeInt(new Object[] {signal, null, action});
              return action[0];
            })
        .toList();
  }

  /** Says whether the application's threads, Kiln's callbacks among them, are as they were. */
  private static void children() throws Exception {
    List<String> before = restrictions();
    try (DeviceContext context = DeviceContext.open(Children.openCl());
        DeviceQueue queue = context.newQueue()) {
      Children.enqueue(context);
      CompletableFuture<List<String>> callback = new CompletableFuture<>();
      try (Holding holding = new Holding(context, queue)) {
        queue.finishAsync().thenRun(() -> callback.complete(restrictions()));
        holding.release();
      }
      System.out.println(before.equals(restrictions()) + " " + before.equals(callback.get()));
    }
  }

  private static List<String> restrictions() {
    try {
      return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
          .filter(line -> line.startsWith("Seccomp") || line.startsWith("NoNewPrivs"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String signalMask() {
    long[] mask = new long[16];
    Children.cFunction("pthread_sigmask").invokeInt(new Object[] {0, null, mask});
    return Arrays.toString(mask);
  }

  static List<String> traps() {
    return List.of(
        thrownBy(() -> 7 / zero),
        thrownBy(() -> nothing.length),
        thrownBy(SignalScenarios::recurse));
  }

  private static int recurse() {
    return recurse() + 1;
  }

  private static String thrownBy(IntSupplier action) {
    try {
      return "returned " + action.getAsInt();
    } catch (RuntimeException | StackOverflowError e) {
      return e.getClass().getSimpleName();
    }
  }
}
