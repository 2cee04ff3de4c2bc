package dev.kilncl.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedErrors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to each refusal that the manual's examples do not show. */
final class RefusalTest {
  private static final String WITH_STATEMENT =
      """
      class Bad {
        private static final int[] TABLE = {1, 2};
        static final Cell CELL = new Cell();
        static final java.util.List<Integer> LIST = java.util.List.of(1, 2);
        static final java.util.function.IntUnaryOperator STEP = n -> n + 1;
        static Object anything;
        static String label;
        static int counter;

        record Point(int x) {}

        enum Side { LEFT, RIGHT; int uses; }

        static class Cell { int value; }

        static class Failure extends Error { int code; Failure(Object detail) {} }

        static int fraction(int n) { return n == 0 ? 1 : 100 / fraction(n - 1); }

        @Kernel
        static void k(@Index int i, int[] a, int[][] rows) {
          %s
        }
      }
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN001 | @Kernel static native void k(@Index int i);
          KILN002 | private static class P { @Kernel static void k(@Index int i) {} }
          KILN002 | void m() { class L { @Kernel static void k(@Index int i) {} } }
          KILN002 | Object o = new Object() { @Kernel static void k(@Index int i) {} };
          KILN002 | private record P(int x) {} @Kernel static void k(@Index int i, P[] p) {}
          KILN002 | private enum E { A } @Kernel static void k(@Index int i, E e) {}
          KILN003 | @Kernel static void k() {}
          KILN003 | @Kernel static void k(@Index float i) {}
          KILN003 | @Kernel static void k(@Index int a, @Index int b, @Index int c, @Index int d) {}
          KILN004 | @Kernel static void k(@Index int i, String s) {}
          KILN004 | @Kernel static void k(@Index int i, Integer[] boxes) {}
          KILN004 | private class P {} @Kernel static void k(@Index int i, Iterable<? extends P> p) {}
          KILN004 | @Kernel static void k(@Index int i, int[][][][] a) {}
          KILN004 | record R(int[][] a) {} @Kernel static void k(@Index int i, R[][] r) {}
          KILN004 | record R(int[] a, String s) {} @Kernel static void k(@Index int i, R r) {}
          KILN004 | record R(R[] children) {} @Kernel static void k(@Index int i, R r) {}
          KILN023 | record R(int[] a) {} @Kernel static void k(@Index int i, R[] r) { r[i] = r[0]; }
          KILN004 | record R<T>(int x) {} @Kernel static void k(@Index int i, R<String> r) {}
          KILN004 | record R(R next) {} @Kernel static void k(@Index int i, R r) {}
          KILN004 | @Kernel static void k(@Index int i, Runnable r) {}
          KILN005 | enum E { A } @Kernel(reduce = Reduction.MAX) static E k(@Index int i) { return E.A; }
          KILN005 | @Kernel(reduce = Reduction.SUM) static void k(@Index int i) {}
          KILN005 | @Kernel(reduce = Reduction.XOR) static float k(@Index int i) { return i; }
          KILN005 | @Kernel(reduce = Reduction.SUM) static boolean k(@Index int i) { return true; }
          KILN006 | @Kernel static <T> void k(@Index int i) {}
          KILN008 | Bad(@Index int i) {}
          KILN016 | @Kernel static synchronized void k(@Index int i) {}
          KILN036 | @Kernel(depth = -1) static void k(@Index int i) {}
          """)
  void declaration(String code, String member) {
    assertMarkedErrors("class Bad {\n%s // %s\n}".formatted(member, code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN010 | a[i] = ("i = " + i).length();
          KILN010 | a[i] = "text".lastIndexOf(i);
          KILN010 | a[i] = "text".equals("t" + i) ? 1 : 0;
          KILN010 | a[i] = Side.LEFT.name().length();
          KILN010 | a[i] = label.length();
          KILN010 | var text = new StringBuilder();
          KILN011 | a[i] = new java.util.HashMap<Integer, Integer>().size();
          KILN011 | String s = ""; for (int k = 0; k < i; k++) s += k; throw new Error(s);
          KILN011 | Error e = new Error(); for (int k = 0; k < i; k++) e = new Error(e); throw e;
          KILN014 | counter = i;
          KILN014 | Bad.counter += i;
          KILN014 | TABLE[i] = 1;
          KILN014 | Atomics.add(TABLE, i, 1);
          KILN014 | java.util.Arrays.fill(TABLE, i);
          KILN014 | System.arraycopy(a, 0, TABLE, 0, 1);
          KILN014 | CELL.value = i;
          KILN014 | Side.LEFT.uses++;
          KILN014 | Failure failure = new Failure(null); failure.code = i; throw failure;
          KILN019 | a[i] = (int) System.nanoTime();
          KILN019 | a[i] = new Object().hashCode();
          KILN019 | a[i] = new java.util.Random(i).nextInt();
          KILN019 | a[i] = java.math.BigInteger.valueOf(i).pow(3).intValue();
          KILN023 | rows[i] = new int[3];
          KILN023 | java.util.Arrays.fill(rows, a);
          KILN025 | a[i] = anything instanceof int[] ? 1 : 0;
          KILN025 | a[i] = LIST.get(i);
          KILN017 | int[] counts = new int[i]; Atomics.add(counts, 0, 1);
          KILN026 | throw new Error(label);
          KILN026 | throw new Failure(a);
          KILN026 | throw new Failure(new Cell());
          KILN026 | throw new Failure((Runnable) () -> {});
          KILN027 | System.err.println("text");
          KILN027 | System.out.flush();
          KILN027 | System.out.printf("%d %d", i);
          KILN027 | System.out.printf("%f", i);
          KILN027 | System.out.printf("%q", i);
          KILN027 | System.out.printf("%", i);
          KILN027 | System.out.printf("%" + i + "d", i);
          KILN027 | System.out.printf("%s", new Point(i));
          KILN037 | Integer x = i, y = a[i]; a[i] = x == y ? 1 : 0;
          KILN037 | a[i] = rows[i] == rows[0] ? 1 : 0;
          KILN037 | a[i] = rows[i] == a ? 1 : 0;
          """)
  void statement(String code, String statement) {
    assertMarkedErrors(WITH_STATEMENT.formatted(statement + " // " + code));
  }

  @Test
  void exceptionMadeFromTooManyNumbers() {
    String statement = "long n = i; throw new Error(\"\"%s);";

    assertCompiles(statement.formatted(" + n".repeat(25)));
    assertMarkedErrors(
        WITH_STATEMENT.formatted(statement.formatted(" + n".repeat(26)) + " // KILN026"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "record Both(int[] a, int[][] rows) {} a[i] = new Both(a, rows).rows()[i][0];",
        "throw new Error(\"at \" + i + Side.LEFT.name());",
        "try { a[i] = fraction(i); } catch (ArithmeticException e) { a[i] = 0; }",
        "int[] own = TABLE.clone(); own[i] = 1; Cell cell = new Cell(); cell.value = own[0];",
        "Atomics.add(a, 0, 1);",
        "a[i] = new java.util.SplittableRandom(i).nextInt();",
        "System.arraycopy(a, 0, rows[i], 0, a.length);",
        "a[i] = STEP.applyAsInt(i);",
        "int[] counts = new int[8]; Atomics.add(counts, 0, 1);",
        "throw new Failure(a[i] + \" \" + new Cell().value + new Point(i) + Side.LEFT);",
        "System.out.printf(\"at %d\", i);",
        "Integer x = i, y = a[i]; a[i] = x.equals(y) ? 1 : 0;",
        "a[i] = java.util.Arrays.equals(rows[i], rows[0]) ? 1 : 0;",
      })
  void cureCompiles(String statement) {
    assertCompiles(statement);
  }

  private static void assertCompiles(String statement) {
    assertThat(Snippets.compile(WITH_STATEMENT.formatted(statement))).succeededWithoutWarnings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN016 | static synchronized int f(int n) { return n; }
          KILN014 | static java.util.SplittableRandom r = new java.util.SplittableRandom(); static int f(int n) { return r.nextInt(); }
          KILN019 | static native int f(int n);
          KILN025 | interface S { int g(); } static S s; static int f(int n) { return s.g(); }
          KILN025 | enum E { A(n -> n); final IntUnaryOperator g; E(IntUnaryOperator g) { this.g = g; } } static int f(int n) { return E.A.g.applyAsInt(n); }
          """)
  void helper(String code, String helper) {
    assertMarkedErrors(
        """
        import java.util.function.IntUnaryOperator;

        class Bad {
          %s // %s

          @Kernel
          static void k(@Index int i, int[] a) {
            a[i] = f(i);
          }
        }
        """
            .formatted(helper, code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN017 | record R(int[] a) {} a[0] = w.localRecords(R.class, 4).length;
          KILN033 | Team team = a[0] > 0 ? w : w.subGroup(); team.barrier();
          """)
  void statementOfAGroup(String code, String statement) {
    assertMarkedErrors(
        "class Bad { @Kernel(group = 64) static void k(WorkItem w, int[] a) {\n%s // %s\n} }"
            .formatted(statement, code));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "int fold(int a, int b) { return a; }",
        "private static int fold(int a, int b) { return a; }",
        "static int fold(int a) { return a; }",
        "static long fold(int a, int b) { return a; }",
        "static int fold(int a, long b) { return a; }",
        "static int fold(int a, int b) throws Exception { return a; }",
        "static class Inner { static int fold(int a, int b) { return a; } }",
      })
  void combinerThatDoesNotFit(String combiner) {
    assertMarkedErrors(
        """
        class Bad {
          @Kernel(combine = "fold")
          static int k(@Index int i) { return i; } // KILN028

          %s
        }
        """
            .formatted(combiner));
  }

  @Test
  void otherMistakesWithCombine() {
    assertMarkedErrors(
        """
        class Bad {
          @Kernel(combine = "fold", reduce = Reduction.SUM)
          static int both(@Index int i) { return i; } // KILN028

          @Kernel(combine = "fold")
          static void nothing(@Index int i) {} // KILN005

          @Kernel(combine = "fold")
          static int[] array(@Index int i, int[] a) { return a; } // KILN005

          @Kernel(combine = "fold")
          static double random(@Index int i) { return i; }

          static int fold(int a, int b) { return a + b; }

          static double fold(double a, double b) { return Math.random(); } // KILN019
        }
        """);
  }

  @Test
  void overloadsWhoseLauncherMethodsHaveOneErasure() {
    assertMarkedErrors(
        """
        class Bad {
          record Point(int x) {}

          record Pixel(int x) {}

          @Kernel
          static void k(@Index int i, Point[] a) {}

          @Kernel
          static void k(@Index int i, Pixel[] a) {} // KILN007
        }
        """);
  }
}
