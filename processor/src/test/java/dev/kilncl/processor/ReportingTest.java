package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedErrors;
import static dev.kilncl.processor.Snippets.compile;

import com.google.testing.compile.Compilation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which errors a run reports: all that matter, once each, and none of their consequences. */
final class ReportingTest {
  @Test
  void allErrorsOfAFileComeInOneRun() {
    assertMarkedErrors(
        """
        class Many {
          static int counter;

          @Kernel
          void instance(@Index int i) {} // KILN001

          @Kernel
          static void first(@Index int i, int[] a) {
            a[i] = ("x" + i).length(); // KILN010
            if (i > 0) {
              counter = i; // KILN014
            } else {
              a[i] = (int) Math.random(); // KILN019
            }
          }

          static class Inner {
            @Kernel
            static void second(@Index int i) {
              var list = new java.util.ArrayList<Integer>(); // KILN011
            }
          }
        }
        """);
  }

  @Test
  void refusedStatementHidesNoErrorInsideOrBehindIt() {
    assertMarkedErrors(
        """
        class Many {
          static int counter;

          @Kernel
          static void k(@Index int i, int[] a) {
            synchronized (a) { // KILN016
              counter = i; // KILN014
            }
            a[i] =
                ("x" + i).length() // KILN010
                    + (int) System.nanoTime() // KILN019
                    + helper(a);
          }

          static int helper(int[] a) {
            return new java.util.ArrayList<Integer>().size(); // KILN011
          }
        }
        """);
  }

  @Test
  void errorsOfSeveralFilesComeInOneRun() {
    Compilation compilation =
        compile(
            "class A { @Kernel static void k(@Index int i) { System.nanoTime(); } }",
            "class B { @Kernel static void k(@Index int i) { (\"x\" + i).length(); } }");

    assertThat(compilation.errors().stream().map(Snippets::code))
        .containsExactly("KILN019", "KILN010");
  }

  @Test
  void errorInAHelperNamesTheKernelAndComesOnce() {
    Compilation compilation =
        assertMarkedErrors(
            """
            class Noise {
              @Kernel
              static void speckle(@Index int i, double[] a) {
                a[i] = outer();
              }

              @Kernel
              static void dither(@Index int i, double[] a) {
                a[i] += inner() + inner();
              }

              static double outer() {
                return inner();
              }

              static double inner() {
                return Math.random(); // KILN019
              }
            }
            """);

    assertThat(compilation).hadErrorContaining("(reached from kernel speckle)");
  }

  @Test
  void usesOfARefusedVariableAddNoErrors() {
    assertMarkedErrors(
        """
        class Lists {
          @Kernel
          static void k(@Index int i, int[] a) {
            var list = new java.util.ArrayList<Integer>(); // KILN011
            list.add(i);
            a[i] = list.size();
            a[list.get(0)] = 1;
          }
        }
        """);
  }

  @Test
  void codeThatNoKernelReachesMayHoldAnything() {
    Compilation compilation =
        compile(
            """
            class Mixed {
              static int calls;

              @Kernel
              static void k(@Index int i, int[] a) {
                a[i] = twice(i);
              }

              static int twice(int n) {
                return 2 * n;
              }

              static synchronized String twice(String hostOnly) {
                try {
                  return calls++ > 3 ? hostOnly : twice(hostOnly + Math.random());
                } finally {
                  System.out.println(java.util.List.of(new int[calls], 1));
                }
              }
            }
            """);

    assertThat(Snippets.resource(compilation, "Mixed.cl")).doesNotContain("hostOnly");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a[i] = missing;",
        "a[i] = missing(i);",
        "a[i] = 1.5;",
        "Missing m;",
        "int unset; a[i] = unset;",
        "break;",
        "a[i] = ;",
      })
  void errorInTheJavaGetsOnlyJavacsMessage(String statement) {
    assertMarkedErrors(
        """
        class Broken {
          @Kernel
          static void k(@Index int i, int[] a) {
            long refusedOnceTheJavaIsRight = System.nanoTime();
            %s // javac
          }
        }
        """
            .formatted(statement));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@Kernel static void k(@Index int i, Missing m) {}",
        "@Kernel static Missing[] k(@Index int i) { return null; }",
        "@Kernel static void k(@Index int i) throws Missing {}",
        "@Kernel(reduce = Reduction.MISSING) static int k(@Index int i) { return i; }",
        "@Kernel(reduce = Thread.State.NEW) static int k(@Index int i) { return i; }",
        "@Kernel(checked = 1) static void k(@Index int i) {}",
      })
  void errorInTheJavaOfASignatureGetsOnlyJavacsMessages(String kernel) {
    Compilation compilation = compile("class Broken {\n" + kernel + "\n}");

    assertThat(compilation.errors().stream().map(Snippets::code).distinct())
        .containsExactly("javac");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@Kernel void k(@Index int i, int[] a) {} // KILN001",
        "@Kernel private static void k(@Index int i, int[] a) {} // KILN002",
        "@Kernel static void k(int i, int[] a) {} // KILN003",
        "@Kernel static void k(@Index int i, Object a) {} // KILN004",
        "@Kernel static int k(@Index int i, int[] a) { return 0; } // KILN005",
        "@Kernel static <T> void k(@Index int i, T a) {} // KILN006",
        "@Kernel static void k(@Index int i, int[] a) throws Exception {} // KILN006",
        "@Kernel static void k(@Index int i, int[] a) { System.nanoTime(); } // KILN019",
      })
  void callersOfAnInvalidKernelAddNoErrors(String kernel) {
    Compilation compilation =
        compile(
            "class Invalid {\n" + kernel + "\n}",
            """
            class Caller {
              void run(dev.kilncl.runtime.DeviceContext context) {
                InvalidLauncher.on(context).k(1, new int[1]);
              }
            }
            """);

    assertThat(compilation.errors().stream().map(Snippets::code))
        .contains(kernel.substring(kernel.indexOf("KILN")));
    assertThat(compilation.errors().stream().map(e -> e.getSource().getName()).distinct())
        .containsExactly("demo/Invalid.java");
  }
}
