package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launch;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.IntSupplier;
import org.jocl.CL;

/** What {@link ChildJvmTest} runs in a process of its own. */
final class Scenarios {
  private static volatile int zero;
  private static volatile int[] nothing;

  private Scenarios() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "signals" -> signals();
      case "best" -> {
        Device.best();
        try (DeviceContext context = DeviceContext.open()) {
          System.out.println(
              Device.all()
                  + " "
                  + context.device().name()
                  + " "
                  + new FixtureLauncher(context).series(4));
        }
      }
      case "jocl-exceptions" -> joclExceptions();
      case "exit" -> {
        DeviceContext context = DeviceContext.open(TestDevices.openCl());
        DeviceInts array = context.ints(1 << 16);
        new FixtureLauncher(context).increment(array.length(), array, array);
        System.out.println("enqueued");
        System.exit(0);
      }
      case "initializer" -> System.out.println(Initializer.TOTAL);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void signals() throws Exception {
    Device device = TestDevices.openCl();
    System.out.println(traps());
    TestDevices.inParallel(
        2,
        thread -> {
          try (DeviceContext context = DeviceContext.open(device)) {
            new FixtureLauncher(context).series(1000);
          }
        });
    System.out.println(traps());
    System.out.println(System.getProperty("uniqueLibraryNames"));
  }

  private static List<String> traps() {
    return List.of(
        thrownBy(() -> 7 / zero), thrownBy(() -> nothing.length), thrownBy(Scenarios::recurse));
  }

  private static int recurse() {
    return recurse() + 1;
  }

  private static void joclExceptions() {
    Device device = TestDevices.openCl();
    CL.setExceptionsEnabled(true);
    try (DeviceContext context = DeviceContext.open(device)) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      try {
        kernels.broken(1);
      } catch (KilnException e) {
        System.out.println(e.getMessage().contains("an_undeclared_name") + " " + kernels.series(4));
      }
    }
  }

  private static String thrownBy(IntSupplier action) {
    try {
      return "returned " + action.getAsInt();
    } catch (RuntimeException | StackOverflowError e) {
      return e.getClass().getSimpleName();
    }
  }

  /** Launches a kernel of its own while it is being initialised. */
  private static final class Initializer {
    static final Object TOTAL = launch();

    static long series(long i) {
      return i;
    }

    private static Object launch() {
      KernelClass kernels =
          new KernelClass(Initializer.class.getName(), "Fixture", "series(long)") {
            @Override
            protected InputStream open(String name) {
              return Scenarios.class.getResourceAsStream(name);
            }

            @Override
            protected MethodHandles.Lookup lookup() {
              return MethodHandles.lookup();
            }

            @Override
            protected void runOnJvm(int kernel, JvmWork work) {
              while (work.next()) {
                long total = 0;
                for (long i = work.start(0); i < work.end(); i++) {
                  total += series(i);
                }
                work.result(total);
              }
            }
          };
      try (DeviceContext context = DeviceContext.open(Device.jvm());
          Launch launch = kernels.on(context).prepare(0)) {
        return launch.extent(10_000_000).reduce();
      }
    }
  }
}
