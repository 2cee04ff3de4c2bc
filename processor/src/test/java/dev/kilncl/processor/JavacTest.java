package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Command.THIS_JDK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds on real folders, under {@code -Xlint:all -Werror}. */
final class JavacTest {
  /** Java that Kiln refuses with KILN019, after javac has written its class. */
  private static final String REFUSED_FILL = Sources.fill("System.nanoTime();");

  private Project project;

  @BeforeEach
  void createProject(@TempDir Path folder) throws IOException {
    project = new Project(folder.resolve("with space"));
  }

  @Test
  void classCallsItsOwnLauncherFromAnywhere() throws IOException {
    project.write("demo/App.java", Sources.SELF_LAUNCHING);

    project.compile().assertClean();

    assertThat(project.run(THIS_JDK, "demo.App")).isEqualTo(Sources.SELF_LAUNCHING_PRINTS);
  }

  @Test
  void unnamedPackage() throws IOException {
    project.write("App.java", Sources.SELF_LAUNCHING.replace("package demo;", ""));

    project.compile().assertClean();

    assertThat(project.outputs().keySet()).containsAtLeast("App.cl", "App.kiln");
    assertThat(project.run(THIS_JDK, "App")).isEqualTo(Sources.SELF_LAUNCHING_PRINTS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "exports demo;"})
  void namedModule(String exports) throws IOException {
    project.write(
        "module-info.java",
        "module app { requires transitive dev.kilncl.runtime; " + exports + "}");
    project.write("demo/App.java", Sources.SELF_LAUNCHING);

    project.compile().assertClean();

    assertThat(project.outputs().keySet()).containsAtLeast("demo/App.cl", "demo/App.kiln");
    assertThat(project.run(THIS_JDK, "app/demo.App")).isEqualTo(Sources.SELF_LAUNCHING_PRINTS);
  }

  @Test
  void nestedAndSecondaryClassesGetTheirOwnFiles() throws IOException {
    project.write(
        "demo/Outer.java",
        """
        package demo;

        import dev.kilncl.kernel.Index;
        import dev.kilncl.kernel.Kernel;

        final class Outer {
          private static int twice(int n) {
            return 2 * n;
          }

          static final class Inner {
            @Kernel
            static void k(@Index int i, int[] a) {
              a[i] = twice(i);
            }

            interface Deep {
              @Kernel
              static void k(@Index int i, int[] a) {
                a[i] = twice(twice(i));
              }
            }
          }
        }

        enum Secondary {
          ONLY;

          @Kernel
          static void k(@Index int i, int[] a) {
            a[i] = i;
          }
        }
        """);

    project.compile().assertClean();

    for (String name :
        new String[] {"demo/Outer_Inner", "demo/Outer_Inner_Deep", "demo/Secondary"}) {
      assertThat(project.outputs().keySet())
          .containsAtLeast(name + "Launcher.class", name + ".cl", name + ".kiln");
    }
    assertThat(project.outputs().keySet())
        .containsNoneOf("demo/OuterLauncher.class", "demo/Outer.cl");
  }

  @Test
  void packageInfoAndClassesWithoutKernelsDoNotHoldBackTheOutput() throws IOException {
    project.write("demo/package-info.java", "/** Demo. */ package demo;");
    project.write("demo/Empty.java", "package demo;");
    project.write("demo/Plain.java", "package demo; record Plain(int x) {}");
    project.write("demo/Fill.java", Sources.VALID_FILL);

    project.compile().assertClean();

    assertThat(project.outputs().keySet()).containsAtLeast("demo/Fill.cl", "demo/Fill.kiln");
  }

  @Test
  void namesOutsideAsciiGiveAsciiFiles() throws IOException {
    project.write(
        "demo/Fill.java",
        Sources.fill("int größe = i; a[i] = größe;")
            .replace("fill(", "füllen(")
            .replace("int[] a", "int[] a, float α"));

    project.compile().assertClean();

    Map<String, String> outputs = project.outputs();
    assertThat(outputs.get("demo/Fill.cl")).matches("\\p{ASCII}+");
    assertThat(outputs.get("demo/Fill.kiln")).matches("\\p{ASCII}+");
    assertThat(outputs.get("demo/Fill.kiln")).contains("kernel f%00fcllen(");
    assertThat(Files.readString(project.generated().resolve("demo/FillLauncher.java")))
        .matches("\\p{ASCII}+");
  }

  @ParameterizedTest
  @ValueSource(strings = {"body", "signature"})
  void kernelErrorLeavesNothingThatLooksUpToDate(String place) throws IOException {
    String[] files = {"demo/Fill.class", "demo/Fill.cl", "demo/Fill.kiln"};
    project.write("demo/Fill.java", Sources.VALID_FILL);
    project.compile().assertClean();
    assertThat(project.outputs().keySet()).containsAtLeastElementsIn(files);

    boolean inBody = place.equals("body");
    project.write(
        "demo/Fill.java", inBody ? REFUSED_FILL : Sources.VALID_FILL.replace("static", ""));
    Project.Outcome outcome = project.compile();

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes()).containsExactly(inBody ? "KILN019" : "KILN001");
    assertThat(project.outputs().keySet()).containsNoneIn(files);
  }

  @ParameterizedTest
  @CsvSource({"Before, false", "Later, false", "Before, true", "Later, true"})
  void kernelErrorBesideAValidClassIsTheOnlyError(String valid, boolean inModule)
      throws IOException {
    if (inModule) {
      project.write("module-info.java", "module app { requires dev.kilncl.runtime; }");
    }
    project.write("demo/Fill.java", REFUSED_FILL);
    project.write(
        "demo/" + valid + ".java",
        Sources.VALID_FILL.replace(
            "final class Fill", "@dev.kilncl.kernel.DeviceCode final class " + valid));

    assertThat(project.compile().codes()).containsExactly("KILN019");

    assertThat(project.outputs().keySet())
        .containsNoneOf("demo/Fill.class", "demo/" + valid + ".class");
    assertThat(project.outputs().keySet().stream().filter(name -> !name.endsWith(".class")))
        .isEmpty();
  }

  @Test
  void javaErrorInALaterClassLeavesNoKernelClassWithoutItsCode() throws IOException {
    project.write("demo/Fill.java", Sources.VALID_FILL);
    project.write("demo/Later.java", "package demo; class Later { int n = true; }");

    assertThat(project.compile().codes()).containsExactly("javac");

    assertThat(project.outputs().keySet()).containsNoneOf("demo/Fill.class", "demo/Fill.cl");
  }

  @Test
  void procOnlyWritesTheLauncherAndNothingElse() throws IOException {
    project.write("demo/App.java", Sources.SELF_LAUNCHING);

    project.compile("-proc:only").assertClean();

    assertThat(Files.exists(project.generated().resolve("demo/AppLauncher.java"))).isTrue();
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void procOnlyReportsSignatures() throws IOException {
    project.write("demo/Fill.java", Sources.VALID_FILL.replace("static", ""));

    Project.Outcome outcome = project.compile("-proc:only");

    assertThat(outcome.succeeded()).isFalse();
    assertThat(outcome.codes()).containsExactly("KILN001");
  }

  @Test
  void secondRunGivesTheSameBytes() throws IOException {
    project.write("demo/App.java", Sources.SELF_LAUNCHING);
    project.write("demo/Grids.java", GoldenTest.input("Grids"));
    project.compile().assertClean();
    Map<String, String> first = project.outputs();

    project.compile().assertClean();

    assertThat(first).containsKey("demo/Grids.kiln");
    assertThat(project.outputs()).isEqualTo(first);
  }
}
