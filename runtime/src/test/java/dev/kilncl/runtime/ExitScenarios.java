package dev.kilncl.runtime;

import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.process.Quiescence;
import dev.kilncl.runtime.internal.process.Slots;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** What {@link ExitTest} runs. */
final class ExitScenarios {
  /** What a native exit handler prints. */
  static final String HANDLER = "native exit handler";

  /** Keeps what is left open from the cleaner. */
  private static volatile Object kept;

  private ExitScenarios() {}

  public static void main(String[] arguments) throws Exception {
    // As the handler of a library that was loaded before any driver. Those of drivers come first.
    if (Platform.isLinux()) {
      atNativeExit("puts", cString(HANDLER));
    }
    switch (arguments[0]) {
      case "RETURN" -> leaveWorkInFlight();
      case "EXIT" -> {
        leaveWorkInFlight();
        System.exit(3);
      }
      case "CLOSE_IN_HOOK" -> closeInHook();
      case "OPEN_IN_HOOK" -> {
        Children.atExit(ExitScenarios::leaveWorkInFlight);
        System.exit(4);
      }
      case "BUSY_DAEMONS" -> busyDaemons();
      case "SHARED" -> {
        DeviceContext.shared(Children.openCl()).close();
        System.out.println("done");
      }
      case "CLOSED" -> {
        Children.compute();
        System.out.println("done");
      }
      case "phases" -> phases();
      case "again" ->
          System.out.println(Children.enqueue(DeviceContext.open(Children.openCl())).get(0));
      case "endless-kernel" -> endlessKernel();
      case "given-up-kernel" -> endlessKernel().finishAsync().cancel(true);
      case "halt-in-hook" -> {
        endlessKernel();
        Children.atExit(
            () -> {
              LockSupport.parkNanos(2_000_000_000L);
              Runtime.getRuntime().halt(8);
            });
      }
      case "no-slot" -> {
        Children.openCl();
        // As other copies of Kiln would.
        for (int copy = 0; copy < 7; copy++) {
          Slots.take();
        }
        leaveWorkInFlight();
      }
      case "stuck" -> stuck(6);
      case "late-destructors" -> lateDestructors();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void leaveWorkInFlight() {
    kept = Children.enqueue(DeviceContext.open(Children.openCl()));
    System.out.println("done");
  }

  private static void closeInHook() {
    DeviceContext context = DeviceContext.open(Children.openCl());
    DeviceInts array = Children.enqueue(context);
    Children.atExit(
        () -> {
          array.close();
          context.close();
          System.out.println("done");
        });
  }

  /** One thread launches and another builds, while a user's hook outlasts some of their rounds. */
  private static void busyDaemons() throws InterruptedException {
    DeviceContext shared = DeviceContext.open(Children.openCl());
    CountDownLatch started = new CountDownLatch(1);
    Semaphore launches = new Semaphore(0);
    forEver(
        () -> {
          try (DeviceInts array = Children.enqueue(shared)) {
            started.countDown();
            array.get(0);
            launches.release();
          }
        });
    started.await();
    forEver(Children::compute);
    Children.atExit(
        () -> {
          launches.drainPermits();
          launches.acquireUninterruptibly(3);
          System.out.println("done");
        });
    System.exit(5);
  }

  private static void forEver(Runnable round) {
    Thread thread =
        new Thread(
            () -> {
              while (true) {
                round.run();
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private static void phases() {
    Children.atExit(() -> System.out.println("hook"));
    System.out.println("DISCOVERY");
    DeviceContext context = DeviceContext.open(Children.openCl());
    System.out.println("BUILD");
    DeviceInts array = Children.enqueue(context);
    System.out.println("LAZY_COMPILE");
    array.download();
    Children.awaitParent();
  }

  private static DeviceContext endlessKernel() {
    DeviceContext context = DeviceContext.open(Children.openCl());
    kept = context;
    DeviceContext scope = context.scope();
    scope.uploadValue(new int[2][2]);
    Holding.forever(scope, scope.ints(1));
    System.out.println("done");
    return context;
  }

  /** A thread never comes back from the driver. */
  private static void stuck(int status) {
    Children.openCl();
    Children.cFunction("puts").invokeInt(new Object[] {"buffered by C"});
    atNativeExit("abort", null);
    Quiescence.Call.BRIEF.begin();
    System.exit(status);
  }

  /** Registers destructors as a compiler does that runs on: a slow one, then one that crashes. */
  private static void lateDestructors() {
    Exit.afterDraining(
        () -> {
          atNativeExit("abort", null);
          atNativeExit("sleep", Pointer.createConstant(2));
        });
    stuck(7);
  }

  private static Pointer cString(String text) {
    return Children.cFunction("strdup").invokePointer(new Object[] {text});
  }

  private static void atNativeExit(String function, Pointer argument) {
    Children.cFunction("__cxa_atexit")
        .invokeInt(new Object[] {Children.cFunction(function), argument, null});
  }
}
