package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.jocl.CL;

/** What {@link ChildJvmTest} runs in a process of its own. */
final class Scenarios {
  private Scenarios() {}

  public static void main(String[] arguments) {
    switch (arguments[0]) {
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
      case "initializer" -> System.out.println(Initializer.TOTAL);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void joclExceptions() {
    Device device = Children.openCl();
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
              long total = 0;
              for (long i = work.indices()[0]; i < work.end(); i++) {
                total += series(i);
              }
              work.result(total);
            }
          };
      try (DeviceContext context = DeviceContext.open(Device.jvm())) {
        return kernels.on(context).reduce(0, 10_000_000L);
      }
    }
  }
}
