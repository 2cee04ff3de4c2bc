package dev.kilncl.runtime;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** What {@link SignalTest} runs. */
final class SignalScenarios {
  private static volatile int zero;
  private static volatile int[] nothing;

  private SignalScenarios() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "each-step" -> eachStep();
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
