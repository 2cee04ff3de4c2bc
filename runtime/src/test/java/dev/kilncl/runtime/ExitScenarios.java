package dev.kilncl.runtime;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.process.Exit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** What {@link ExitTest} runs. */
final class ExitScenarios {
  /** Keeps what is left open from the cleaner. */
  private static volatile Object kept;

  private ExitScenarios() {}

  public static void main(String[] arguments) throws Exception {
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
      case "phases" -> phases();
      case "again" ->
          System.out.println(Children.enqueue(DeviceContext.open(Children.openCl())).get(0));
      case "closed" -> closed();
      case "stuck" -> stuck();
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

  private static void closed() {
    Children.compute();
    Memory text = new Memory(32);
    text.setString(0, "native exit handler");
    kept = text;
    atNativeExit("puts", text);
  }

  private static void stuck() {
    Children.openCl();
    Children.cFunction("puts").invokeInt(new Object[] {"buffered by C"});
    atNativeExit("abort", null);
    Exit.add(
        deadline -> {
          while (true) {
            LockSupport.park();
          }
        });
    System.exit(6);
  }

  /** Registers destructors as a compiler does that runs on: a slow one, then one that crashes. */
  private static void lateDestructors() {
    Children.openCl();
    Children.atExit(
        () -> {
          while (!Exit.hasBegun()) {
            Thread.onSpinWait();
          }
          Exit.noteDriverWork();
          atNativeExit("abort", null);
          atNativeExit("sleep", Pointer.createConstant(2));
        });
    System.exit(7);
  }

  private static void atNativeExit(String function, Pointer argument) {
    Children.cFunction("__cxa_atexit")
        .invokeInt(new Object[] {Children.cFunction(function), argument, null});
  }
}
