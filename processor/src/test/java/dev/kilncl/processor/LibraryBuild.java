package dev.kilncl.processor;

import java.io.IOException;
import java.nio.file.Path;

/** Two builds: a library with {@code @DeviceCode}, and an application whose kernel calls it. */
final class LibraryBuild {
  /** How the application gets the library. */
  enum Form {
    FOLDER,
    JAR,
    MODULE
  }

  static final String LIBRARY =
      """
      package lib;

      import dev.kilncl.kernel.DeviceCode;
      import java.util.function.IntUnaryOperator;

      @DeviceCode
      public final class Shapes {
        private static final int[] SCALES = {1, 10};

        private Shapes() {}

        public record Box(int width, int height) {
          public int area(IntUnaryOperator grow) {
            return scaled(grow.applyAsInt(width) * height);
          }
        }

        private static int scaled(int n) {
          return n * SCALES[n & 1];
        }

        public static String describe(int n) {
          return "only for the host: " + n;
        }
      }
      """;

  /** The line of {@link #LIBRARY} in the private helper. */
  static final int HELPER_LINE = 19;

  static final String APP =
      """
      package demo;

      import dev.kilncl.kernel.Index;
      import dev.kilncl.kernel.Kernel;
      import dev.kilncl.runtime.DeviceContext;
      import dev.kilncl.runtime.KilnException;
      import lib.Shapes;

      final class App {
        @Kernel
        static void areas(@Index int i, int[] a) {
          a[i] = new Shapes.Box(i, 3).area(n -> n + 1);
        }

        public static void main(String[] args) {
          try (DeviceContext context = DeviceContext.open()) {
            int[] a = new int[3];
            AppLauncher.on(context).areas(a.length, a);
            System.out.println(java.util.Arrays.toString(a));
          } catch (KilnException e) {
            System.out.println(e.getMessage());
          }
        }
      }
      """;

  /** The line of {@link #APP} that calls the library. */
  static final int CALL_LINE = 12;

  static final String PRINTS = "[30, 6, 90]";

  private final Form form;
  private final Project library;
  private final Project app;

  LibraryBuild(Path folder, Form form) throws IOException {
    this.form = form;
    library = new Project(folder.resolve("library"));
    app = new Project(folder.resolve("app"));
    app.write("demo/App.java", APP);
    app.use(form == Form.FOLDER ? library.classes() : library.jar());
    if (form == Form.MODULE) {
      library.write(
          "module-info.java", "module lib { requires transitive dev.kilncl.kernel; exports lib; }");
      app.write("module-info.java", "module app { requires dev.kilncl.runtime; requires lib; }");
    }
  }

  /** The application, with another value for each of its three elements. */
  static String app(String value) {
    return APP.replace("import lib.Shapes;", "")
        .replace("new Shapes.Box(i, 3).area(n -> n + 1)", value);
  }

  Project library() {
    return library;
  }

  Project app() {
    return app;
  }

  /** Builds the library, and leaves the application as it is. */
  void compileLibrary(String source) throws IOException {
    library.write("lib/Shapes.java", source);
    library.compile("-g").assertClean();
    library.jar();
  }

  /** Runs the application, which prints its result or why Kiln refused to run. */
  String run(Path jdk) throws IOException {
    return app.run(jdk, form == Form.MODULE ? "app/demo.App" : "demo.App");
  }
}
