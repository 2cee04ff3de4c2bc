package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;
import static dev.kilncl.processor.LibraryBuild.LIBRARY;
import static dev.kilncl.processor.LibraryBuild.PRINTS;

import dev.kilncl.processor.LibraryBuild.Form;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels that call the code of other classes, jars and modules. */
final class LibraryTest {
  private static final String SHAPES = "lib/Shapes.class";

  private Path folder;

  @BeforeEach
  void takeFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  @ParameterizedTest
  @EnumSource
  void compiledCodeGivesTheSameKernelAsItsSource(Form form) throws IOException {
    Project together = new Project(folder.resolve("together"));
    together.write("lib/Shapes.java", LIBRARY);
    together.write("demo/App.java", LibraryBuild.APP);
    together.compile().assertClean();

    Map<String, String> apart = built(form).app().outputs();

    assertThat(apart.get("demo/App.cl")).contains("{1, 10}");
    assertThat(code(together.outputs().get("demo/App.cl")))
        .isEqualTo(code(apart.get("demo/App.cl")));
    assertThat(together.outputs()).containsEntry("demo/App.kiln", apart.get("demo/App.kiln"));
    assertThat(together.run(THIS_JDK, "demo.App")).isEqualTo(PRINTS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g:none", "--release=8"})
  void libraryNeedsNothingOfKiln(String option) throws IOException {
    Project library = new Project(folder.resolve("library"));
    library.write(
        "lib/Bits.java",
        """
        package lib;

        public class Bits {
          private static final byte[] WEIGHTS = {3, 5};

          public static int weigh(int[] values, int bits) {
            if (values == null) {
              throw new IllegalArgumentException("no values for " + bits);
            }
            return Inner.twice(WEIGHTS[bits & 1]);
          }

          private static class Inner {
            private static int twice(int n) {
              return 2 * n;
            }
          }
        }
        """);
    library.compile("-proc:none", "-Xlint:-options", option).assertClean();
    Project app = new Project(folder.resolve("app"));
    app.use(library.jar());
    app.write("demo/App.java", LibraryBuild.app("lib.Bits.weigh(a, i)"));

    app.compile().assertClean();

    assertThat(app.outputs().get("demo/App.cl")).contains("Bits_WEIGHTS[] = {(char) 3, (char) 5}");
    assertThat(app.run(THIS_JDK, "demo.App")).isEqualTo("[6, 10, 6]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Everything  | @Kernel static void k(@Index int i, int[] a) { a[i] = Everything.all(i, new int[3]); } | 100%0025%0020gr%00f6%00dfer
          Cooperation | @Kernel(group = 32) static void k(WorkItem w, int[] a) { a[0] = Cooperation.all(w, 8, a); } | tiles
          """)
  void everyConstructCanComeFromAJar(String name, String kernel, String described)
      throws IOException {
    Project library = new Project(folder.resolve("library"));
    String file = "library/" + name + ".java";
    library.write(file, Files.readString(Path.of("src/test/resources", file)));
    library.compile().assertClean();
    Project app = new Project(folder.resolve("app"));
    app.use(library.jar());
    app.write(
        "Use.java", "import dev.kilncl.kernel.*; import library.*; class Use {" + kernel + "}");

    app.compile().assertClean();

    assertThat(app.outputs().get("Use.kiln")).contains(described);
  }

  @ParameterizedTest
  @EnumSource
  void changedBodyRefusesToRunUntilTheKernelIsRecompiled(Form form) throws IOException {
    LibraryBuild build = built(form);
    assertThat(build.run(THIS_JDK)).isEqualTo(PRINTS);

    build.compileLibrary(LIBRARY.replace("n * SCALES", "n + SCALES"));
    assertThat(build.run(THIS_JDK)).matches(".*scaled.* has changed .*Recompile demo\\.App\\.");

    build.app().compile().assertClean();
    assertThat(build.run(THIS_JDK)).isEqualTo("[13, 7, 19]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {1, 10}             | {1, 11}                                                | SCALES
          private Shapes() {} | private Shapes() { SCALES[0] = 2; }                    | SCALES
          private Shapes() {} | private Shapes() {} class Inner { int[] t = SCALES; }  | SCALES
          int height) {       | int height) { public Box { width++; }                  | <init>
          """)
  void changeBehindACallRefusesToRun(String old, String edited, String named) throws IOException {
    LibraryBuild build = built(Form.JAR);

    build.compileLibrary(LIBRARY.replace(old, edited));

    assertThat(build.run(THIS_JDK))
        .matches("lib.Shapes.*" + named + " has changed .*Recompile demo\\.App\\.");
  }

  @Test
  void methodThatComesToOverrideRefusesToRun() throws IOException {
    String source =
        """
        package lib;

        public interface Shapes {
          default int size() { return 1; }
          static int of(Shapes shape) { return shape.size(); }
          record Unit() implements Shapes { %s }
        }
        """;
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(source.formatted(""));
    build.app().write("demo/App.java", LibraryBuild.app("lib.Shapes.of(new lib.Shapes.Unit())"));
    build.app().compile().assertClean();
    assertThat(build.run(THIS_JDK)).isEqualTo("[1, 1, 1]");

    build.compileLibrary(source.formatted("public int size() { return 2; }"));

    assertThat(build.run(THIS_JDK)).startsWith("lib.Shapes$Unit.size has changed");
  }

  @Test
  void lambdaCountsByItsBodyAndNotByItsNumber() throws IOException {
    String source =
        """
        package lib;

        import java.util.function.IntUnaryOperator;

        public class Shapes {
          %s
          public static int grow(int n) {
            IntUnaryOperator step = k -> k + %d;
            return step.applyAsInt(n);
          }
          %1$s
        }
        """;
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(source.formatted("", 1));
    build.app().write("demo/App.java", LibraryBuild.app("lib.Shapes.grow(i)"));
    build.app().compile().assertClean();

    build.compileLibrary(source.formatted("static { Runnable other = () -> {}; }", 1));
    assertThat(build.run(THIS_JDK)).isEqualTo("[1, 2, 3]");
    build.compileLibrary(source.formatted("", 2));
    assertThat(build.run(THIS_JDK)).startsWith("lib.Shapes.grow has changed");
  }

  @Test
  void valueThatFollowsFromAnEarlierFieldIsStaleOnceThatComesLater() throws IOException {
    String source = "package lib; public class Shapes { public record Box(int x) {} %s %s }";
    String first = "static final int FIRST; static { FIRST = 5; }";
    String box = "public static final Box BOX = new Box(Shapes.FIRST);";
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(source.formatted(first, box));
    build.app().write("demo/App.java", LibraryBuild.app("lib.Shapes.BOX.x()"));
    build.app().compile().assertClean();
    assertThat(build.run(THIS_JDK)).isEqualTo("[5, 5, 5]");

    build.compileLibrary(source.formatted(box, first));
    assertThat(build.run(THIS_JDK)).startsWith("lib.Shapes.<clinit> has changed");
  }

  @ParameterizedTest
  @EnumSource
  void movedLinesCommentsAndUnusedCodeChangeNothing(Form form) throws IOException {
    LibraryBuild build = built(form);
    String before = build.library().outputs().get(SHAPES);

    build.compileLibrary(
        LIBRARY
            .replace("return ", "// A comment.\n\nreturn\n")
            .replace("grow", "renamed")
            .replace("only for the host", "still only for the host")
            .replace(
                "private Shapes() {}",
                "private Shapes() {} static String added() { return \"\" + 1e9 + 77777; }"));

    assertThat(build.library().outputs().get(SHAPES)).isNotEqualTo(before);
    assertThat(build.run(THIS_JDK)).isEqualTo(PRINTS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (int) Math.random()              | KILN019 | Math.random has no device version
          calls++                          | KILN014 | Device code cannot set the static field Shapes.calls
          String.valueOf(n).length()       | KILN010 | Only the host has the characters of this string, which is no constant
          new java.util.TreeSet<>().size() | KILN011 | A TreeSet has no bounded form on a device
          """)
  void problemInALibraryIsReportedAtTheCall(String value, String code, String text)
      throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(
        LIBRARY
            .replace("n * SCALES", value + " * SCALES")
            .replace("private Shapes() {}", "static int calls;"));

    assertThat(errorAtTheCall(build, code))
        .isEqualTo(
            ("[%s] %s, in lib.Shapes.scaled(Shapes.java:%d), called from"
                    + " lib.Shapes$Box.area(Shapes.java:14). %s make"
                    + " this call on the host and pass its result.")
                .formatted(
                    code,
                    text,
                    LibraryBuild.HELPER_LINE,
                    code.equals("KILN014")
                        ? "If the object is yours, pass a copy that the kernel makes. Otherwise"
                        : "Call something else here, or"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN014 | @Index int i | clear(new int[1])        | clear(lib.Shapes.TABLE)
          KILN017 | WorkItem w   | sized(w, 2)              | sized(w, a[0])
          KILN025 | @Index int i | apply(f)                 | apply(lib.Shapes.step)
          KILN029 | @Index int i | add(new int[1], i)       | add(a, i)
          KILN032 | WorkItem w   | meet(w, 5)               | meet(w, w.localId(0))
          """)
  void problemOfOneCallIsReportedAtThatCall(String code, String first, String fine, String wrong)
      throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(
        """
        package lib;

        import dev.kilncl.kernel.WorkItem;
        import java.util.function.IntUnaryOperator;

        public class Shapes {
          public static final int[] TABLE = {1};
          public static IntUnaryOperator step;
          public static void clear(int[] t) { t[0] = 0; }
          public static int sized(WorkItem w, int n) { return inner(w, n); }
          static int inner(WorkItem w, int n) { return w.localInts(n).length; }
          public static int apply(IntUnaryOperator f) { return f.applyAsInt(1); }
          public static void add(int[] to, int n) { to[n] = to[n + 1]; }
          public static void meet(WorkItem w, int n) { if (n > 3) w.barrier(); }
        }
        """);
    build
        .app()
        .write(
            "demo/App.java",
            """
            package demo; import dev.kilncl.kernel.*;
            class App { @Kernel%s static void k(%s, int[] a) { java.util.function.IntUnaryOperator f = x -> x;
              lib.Shapes.%s;
              lib.Shapes.%s;
            } }
            """
                .formatted(first.contains("@") ? "" : "(group = 64)", first, fine, wrong));

    var reported = build.app().compile().diagnostics().get(0);

    assertThat(Snippets.code(reported)).isEqualTo(code);
    assertThat(reported.getLineNumber()).isEqualTo(4);
  }

  @Test
  void tableThatALibraryWritesIsReadAtTheLaunch() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(LIBRARY.replace("private Shapes() {}", "void set() { SCALES[0] = 2; }"));

    build.app().compile().assertClean();

    assertThat(build.app().outputs().get("demo/App.kiln"))
        .contains("hidden array lib.Shapes SCALES");
  }

  @Test
  void enumSwitchCountsByItsConstantsAndNotByItsTable() throws IOException {
    String source =
        """
        package lib;

        public class Shapes {
          %s
          public static int corners(int n) {
            return switch (n == 0 ? Kind.DOT : n == 1 ? Kind.LINE : Kind.BOX) {
              case %s -> 1;
              case %s -> 2;
              default -> 4;
            };
          }
        }

        enum Kind { DOT, LINE, BOX }
        """;
    String hostCode =
        """
        Object other = new Object() {};
        int host(Kind kind) { switch (kind) { case LINE: return 7; case BOX: return 8; default: return 9; } }
        """;
    LibraryBuild build = new LibraryBuild(folder, Form.JAR);
    build.compileLibrary(source.formatted("", "DOT", "LINE"));
    build.app().write("demo/App.java", LibraryBuild.app("lib.Shapes.corners(i)"));
    build.app().compile().assertClean();

    build.compileLibrary(source.formatted(hostCode, "DOT", "LINE"));
    assertThat(build.run(THIS_JDK)).isEqualTo("[1, 2, 4]");
    build.compileLibrary(source.formatted("", "LINE", "DOT"));
    assertThat(build.run(THIS_JDK)).startsWith("lib.Shapes.corners has changed");
  }

  @ParameterizedTest
  @CsvSource({"-1, not among the libraries", "0, damaged", "200, damaged"})
  void unreadableClassFileIsOneClearError(int length, String reason) throws IOException {
    LibraryBuild build = withHelperClass();
    Path file = build.library().classes().resolve("lib/Helper.class");
    if (length < 0) {
      Files.delete(file);
    } else {
      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
    }

    assertThat(errorAtTheCall(build, "KILN030")).containsMatch("of lib.Helper: it is " + reason);
  }

  @Test
  void classFileOfALaterJavaIsRead() throws IOException {
    LibraryBuild build = withHelperClass();
    Path file = build.library().classes().resolve("lib/Helper.class");
    Files.write(file, ByteBuffer.wrap(Files.readAllBytes(file)).putShort(6, (short) 200).array());

    build.app().compile().assertClean();

    assertThat(build.app().outputs().get("demo/App.cl")).contains("Helper_next");
  }

  /** A library with a class that javac does not look at when it compiles the application. */
  private LibraryBuild withHelperClass() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.FOLDER);
    build.compileLibrary(
        LIBRARY.replace("n * SCALES", "Helper.next(n) * SCALES")
            + "class Helper { static int next(int n) { return n + 1; } }");
    return build;
  }

  @Test
  void stampChangesWithTheSourceAndOnlyWithIt() throws IOException {
    LibraryBuild build = new LibraryBuild(folder, Form.FOLDER);
    String first = stamp(build, LIBRARY);

    assertThat(first).containsMatch("String SOURCE_HASH = \"[0-9a-f]{32}\"");
    assertThat(stamp(build, LIBRARY.replace("n * SCALES", "n + SCALES"))).isNotEqualTo(first);
    assertThat(stamp(build, LIBRARY)).isEqualTo(first);
  }

  /** A class file does not say on which line a method is declared. */
  private static String code(String source) {
    return source.replaceAll("(?m)^ *//.*\n", "");
  }

  private static String stamp(LibraryBuild build, String source) throws IOException {
    build.compileLibrary(source);
    return Files.readString(build.library().generated().resolve("lib/Shapes_KilnStamp.java"));
  }

  private LibraryBuild built(Form form) throws IOException {
    LibraryBuild build = new LibraryBuild(folder, form);
    build.compileLibrary(LIBRARY);
    build.app().compile().assertClean();
    return build;
  }

  /** Compiles the application, and returns the message of its only error. */
  private static String errorAtTheCall(LibraryBuild build, String code) throws IOException {
    Project.Outcome outcome = build.app().compile();

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes()).containsExactly(code);
    var error = outcome.diagnostics().get(0);
    assertThat(error.getSource().getName()).endsWith("App.java");
    assertThat(error.getLineNumber()).isEqualTo(LibraryBuild.CALL_LINE);
    return error.getMessage(Locale.ROOT);
  }
}
