package dev.kilncl.processor;

/** Whole source files that several builds use. */
final class Sources {
  /** Calls its launcher from every kind of place that javac attributes in a way of its own. */
  static final String SELF_LAUNCHING =
      """
      package demo;

      import dev.kilncl.kernel.Index;
      import dev.kilncl.kernel.Kernel;
      import dev.kilncl.kernel.Reduction;
      import dev.kilncl.runtime.DeviceContext;

      public final class App {
        private static final int[] DATA = new int[4];

        static {
          try (DeviceContext context = DeviceContext.open()) {
            AppLauncher.on(context).add(DATA.length, 1, DATA);
          }
        }

        private App() {}

        @Kernel
        public static void add(@Index int i, int amount, int[] a) {
          a[i] += switch (amount) {
            case 0 -> 0;
            default -> amount;
          };
        }

        @Kernel(reduce = Reduction.SUM)
        static long sum(@Index long i, int[] a) {
          return a[(int) i];
        }

        public static void main(String[] args) {
          try (DeviceContext context = DeviceContext.open()) {
            new Runnable() {
              @Override
              public void run() {
                AppLauncher.on(context).add(DATA.length, 10, DATA);
              }
            }.run();
            Runnable lambda = () -> AppLauncher.on(context).add(DATA.length, 100, DATA);
            lambda.run();
            System.out.println(AppLauncher.on(context).sum(DATA.length, DATA));
          }
        }
      }
      """;

  static final String SELF_LAUNCHING_PRINTS = "444";

  /** The line of {@link #fill}'s statement. */
  static final int FILL_LINE = 9;

  static final String VALID_FILL = fill("a[i] = i;");

  private Sources() {}

  static String fill(String statement) {
    return """
    package demo;

    import dev.kilncl.kernel.Index;
    import dev.kilncl.kernel.Kernel;

    final class Fill {
      @Kernel
      static void fill(@Index int i, int[] a) {
        %s
      }
    }
    """
        .formatted(statement);
  }
}
