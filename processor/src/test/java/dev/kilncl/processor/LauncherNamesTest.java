package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** To JavaPoet a {@code $} starts a placeholder, and a simple name is one to import. */
final class LauncherNamesTest {
  /** The types, packages and variables that launchers and stamps name, or inherit. */
  private static final List<String> TAKEN =
      List.of(
          ("Object String Math Override SuppressWarnings IndexOutOfBoundsException InputStream"
                  + " MethodHandles Lookup Retention RetentionPolicy Target Launchpad KernelClass"
                  + " JvmWork DeviceContext DeviceQueue DeviceInts DeviceRecords Grid Body"
                  + " kernel first second work arguments indices end result")
              .split(" "));

  /** Formatted with a class's name, which is also a parameter's. {@code run} returns 13. */
  private static final String HOLDER =
      """
      @dev.kilncl.kernel.DeviceCode
      record %1$s(int n) {
        @dev.kilncl.kernel.Kernel(reduce = dev.kilncl.kernel.Reduction.MAX)
        static int most(@dev.kilncl.kernel.Index int i, %1$s[] %1$s, int[] java, int demo) {
          return %1$s[i].n() + java[i] + demo;
        }

        @dev.kilncl.kernel.Kernel(combine = "add")
        static %1$s sum(@dev.kilncl.kernel.Index int i) {
          return new %1$s(i);
        }

        @dev.kilncl.kernel.Kernel(group = 2)
        static void fill(dev.kilncl.kernel.WorkItem item, int[] grid) {
          grid[item.globalId(0)] = 1;
        }

        static %1$s add(%1$s a, %1$s b) {
          return new %1$s(a.n + b.n);
        }

        static int run(dev.kilncl.runtime.DeviceContext on) {
          var launcher = %1$sLauncher.on(on);
          int[] ones = new int[2];
          launcher.fill(dev.kilncl.runtime.Grid.items(2), ones);
          return launcher.most(2, new %1$s[] {new %1$s(4), new %1$s(3)}, ones, 2) + launcher.sum(4).n;
        }
      }
      """;

  private Project project;

  @BeforeEach
  void createProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "demo"})
  void classesNamedLikeWhatGeneratedCodeUses(String packageName) throws IOException {
    assertHoldersRun(packageName, TAKEN);
  }

  @Test
  void classesAndPackagesNamedLikePlaceholders() throws IOException {
    assertHoldersRun("$T.a$", List.of("$", "$$", "$L", "A$1N", "B$"));
  }

  @Test
  void methodsAndParametersNamedLikePlaceholders() throws IOException {
    project.write(
        "Outer$S.java",
        """
        import dev.kilncl.kernel.*;

        @DeviceCode
        class Outer$S {
          static class $W {
            @Kernel(combine = "$Z")
            public static int $N(@Index int $, @Index int $L, int $Extent, int kiln$launchpad, int... $$) {
              return $$[$] * $L + $Extent + kiln$launchpad;
            }

            static int $Z(int a, int b) {
              return a + b;
            }
          }
        }
        """);
    writeMain("", List.of("Outer$S_$WLauncher.on(on).$N(2, 2, 100, 1000, 3, 4)"));

    project.compile().assertClean();

    assertThat(project.run(THIS_JDK, "Main")).isEqualTo("4407");
    String launcher = generated("Outer$S_$WLauncher.java");
    assertThat(launcher).contains("Launches the kernels of {@code Outer$S.$W}.");
    assertThat(launcher).contains("Runs {@code $W.$N} for");
    assertThat(launcher).contains("@param $LExtent how many values {@code $L} takes");
    assertThat(launcher).contains("@param $Extent_ the kernel's {@code $Extent}");
    assertThat(launcher).contains("@param $$ the kernel's {@code $$}");
    assertThat(generated("Outer$S_KilnStamp.java")).contains("that use {@code Outer$S}.");
  }

  @Test
  void namesakesFromOtherPackagesDeprecatedAndAnnotated() throws IOException {
    for (String type : List.of("a.Math", "b.Math", "a.Launchpad", "a.JvmWork", "a.AppLauncher")) {
      String[] parts = type.split("\\.");
      project.write(
          type.replace('.', '/') + ".java",
          """
          package %s;

          @Deprecated(forRemoval = true)
          @dev.kilncl.kernel.DeviceCode
          public record %s(int n) {
            public record Object(int n) {}
          }
          """
              .formatted(parts[0], parts[1]));
    }
    project.write(
        "demo/App.java",
        """
        package demo;

        import dev.kilncl.kernel.*;
        import java.lang.annotation.*;

        @Deprecated
        @SuppressWarnings("removal")
        class App<T> {
          @Target(ElementType.TYPE_USE)
          private @interface Hidden {}

          @Kernel(reduce = Reduction.MIN)
          static @Hidden int k(
              @Index int Math, a.Math a, b.Math.@Hidden Object b, b.Math c, a.Launchpad d,
              a.JvmWork @Hidden [] e, a.AppLauncher App) {
            return a.n() + b.n() + c.n() + d.n() + e[Math].n() + App.n();
          }
        }
        """);
    writeMain(
        "demo",
        List.of(
            """
            AppLauncher.on(on).k(2, new a.Math(1), new b.Math.Object(2), new b.Math(4), new a.Launchpad(8),
                new a.JvmWork[] {new a.JvmWork(99), new a.JvmWork(16)}, new a.AppLauncher(32))"""));

    project.compile().assertClean();

    assertThat(project.run(THIS_JDK, "demo.Main")).isEqualTo("63");
  }

  @ParameterizedTest
  @ValueSource(strings = {"US-ASCII", "ISO-8859-1", "UTF-16"})
  void namesOutsideAsciiUnderAnyEncoding(String encoding) throws IOException {
    // A letter of Latin-1, one of Greek, and one outside the basic plane. Files' names stay ASCII.
    String name = "\\u00e4\\u03b1\\ud835\\udc65";
    project.write(
        "App.java",
        """
        import dev.kilncl.kernel.*;

        class App {
          @Kernel(reduce = Reduction.SUM)
          static int %1$s(@Index int i%1$s, int %1$s) {
            return i%1$s * %1$s;
          }

          public static void main(String[] arguments) {
            try (var on = dev.kilncl.runtime.DeviceContext.open()) {
              System.out.println(AppLauncher.on(on).%1$s(4, 7));
            }
          }
        }
        """
            .formatted(name),
        Charset.forName(encoding));

    Command.Result result = project.compileWith(THIS_JDK, List.of("-encoding", encoding));

    assertThat(result).isEqualTo(new Command.Result(0, ""));
    assertThat(project.run(THIS_JDK, "App")).isEqualTo("42");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<T extends Comparable<T> & Cloneable> void k(@Index int i, T a)",
        "<T extends U, U extends Number> void k(@Index int i, T[] a)",
        "<UnsupportedOperationException> void k(@Index int i, UnsupportedOperationException a)",
        "<$T> void k(@Index int i, java.util.Map<? super $T, ? extends int[]>... a)",
        "void k(@Index int i, Invalid<String>.Inner<?> a)",
      })
  void callersOfAKernelWithGenericTypesAddNoErrors(String kernel) {
    Compilation compilation =
        Snippets.compile(
            "class Invalid<E> { class Inner<F> {} @Kernel static " + kernel + " {} }",
            "class Caller { void run(InvalidLauncher launcher) { launcher.k(1, null); } }");

    assertOnlyInvalidHasErrors(compilation);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void k(@Index int i, java.util.List<Missing> a)",
        "void k(@Index int i, java.util.List<Missing<String>> a)",
        "void k(@Index int i, java.util.List<? extends no.such.Missing[]> a)",
        "void k(@Index int i, Invalid<Missing<String>>.Inner a)",
        "<T extends Missing<T>> void k(@Index int i, T a)",
        "<T extends T> void k(@Index int i, T a)",
      })
  void typeThatJavacCannotResolveStaysOutOfTheLauncher(String kernel) {
    assertOnlyInvalidHasErrors(
        Snippets.compile("class Invalid<E> { class Inner {} @Kernel static " + kernel + " {} }"));
  }

  private static void assertOnlyInvalidHasErrors(Compilation compilation) {
    assertThat(compilation.errors().stream().map(e -> e.getSource().getName()).distinct())
        .containsExactly("demo/Invalid.java");
  }

  private void assertHoldersRun(String packageName, List<String> names) throws IOException {
    for (String name : names) {
      project.write(name + ".java", header(packageName) + HOLDER.formatted(name));
    }
    writeMain(packageName, names.stream().map(name -> name + ".run(on)").toList());

    project.compile().assertClean();

    assertThat(
            project
                .run(THIS_JDK, packageName.isEmpty() ? "Main" : packageName + ".Main")
                .lines()
                .toList())
        .isEqualTo(Collections.nCopies(names.size(), "13"));
  }

  /** Writes a program that prints the expressions, in which {@code on} is a context. */
  private void writeMain(String packageName, List<String> expressions) throws IOException {
    StringBuilder statements = new StringBuilder();
    expressions.forEach(value -> statements.append("System.out.println(" + value + ");\n"));
    project.write(
        "Main.java",
        header(packageName)
            + """
            @java.lang.SuppressWarnings("removal")
            class Main {
              public static void main(java.lang.String[] unused) {
                try (var on = dev.kilncl.runtime.DeviceContext.open()) {
                  %s
                }
              }
            }
            """
                .formatted(statements));
  }

  private static String header(String packageName) {
    return packageName.isEmpty() ? "" : "package " + packageName + ";\n";
  }

  private String generated(String name) throws IOException {
    return Files.readString(project.generated().resolve(name));
  }
}
