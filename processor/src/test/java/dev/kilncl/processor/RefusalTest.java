package dev.kilncl.processor;

import static dev.kilncl.processor.Snippets.assertMarkedErrors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to each refusal that the manual's examples do not show. */
final class RefusalTest {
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
          KILN004 | record R(int[] a) {} @Kernel static void k(@Index int i, R r) {}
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
          """)
  void declaration(String code, String member) {
    assertMarkedErrors("class Bad {\n%s // %s\n}".formatted(member, code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN010 | var text = "i = " + i;
          KILN010 | var text = new StringBuilder();
          KILN010 | switch ("x") { default: a[i] = 1; }
          KILN011 | a[i] = new Object().hashCode();
          KILN011 | int[] none = null;
          KILN011 | a[i] = java.util.BitSet.valueOf(new long[1]).size();
          KILN025 | Object o = a; a[i] = ((Point) o).x();
          KILN025 | Object o = new Point(i); Runnable r = (Runnable) o;
          KILN025 | enum Size { BIG } Object o = Size.BIG; a[i] = ((Side) o).ordinal();
          KILN019 | a[i] = a.clone()[0];
          KILN019 | Object o = a; a[i] = o instanceof int[] ? 1 : 0;
          KILN010 | System.out.println("at " + new Point(i));
          KILN010 | a[i] = Side.LEFT.name().length();
          KILN011 | Runnable r = new Runnable() { public void run() {} };
          KILN011 | record Link(Link next) {} a[i] = new Link[0].length;
          KILN012 | a[i] = (Integer) i;
          KILN012 | a[i] = same(i);
          KILN012 | record Box<T>(T value) {} var box = new Box<>(i);
          KILN012 | java.util.function.UnaryOperator<Integer> f = n -> n;
          KILN012 | java.util.function.IntUnaryOperator f = Bad::same;
          KILN012 | a[i] = Integer.valueOf(i);
          KILN014 | counter = i;
          KILN014 | counter++;
          KILN014 | Bad.counter += i;
          KILN014 | a[i] = (int) STARTED;
          KILN015 | try { a[i] = 1; } finally { a[i] = 2; }
          KILN014 | a[i] = MOVING.x();
          KILN017 | int[] none = new int[-1];
          KILN017 | int[][] rows = new int[2][];
          KILN017 | int[][] rows = {{1}, {2, 3}};
          KILN017 | int[][] rows = {a, a};
          KILN017 | Point[] points = new Point[2];
          KILN019 | a[i] = (int) System.nanoTime();
          KILN019 | int[][][][] deep = new int[1][1][1][1];
          KILN019 | a[i] = new Point(i).hashCode();
          KILN019 | a[i] = Side.values().length;
          KILN019 | a[i] = new Point(i) == new Point(1) ? 1 : 0;
          KILN019 | a[i] = same(a) == same(a) ? 1 : 0;
          KILN019 | a[i] = a == a ? 1 : 0;
          KILN023 | Runnable[] steps = {() -> a[i] = 1};
          KILN023 | int[] last = a; for (int k = 0; k < 3; k++) { a[k] = last[0]; last = new int[2]; }
          KILN023 | int[][] rows = new int[2][2]; rows[0] = a;
          KILN025 | Runnable r = i > 0 ? () -> a[i] = 1 : () -> a[i] = 2; r.run();
          KILN025 | Runnable r = () -> a[i] = 1; if (i > 0) r = () -> a[i] = 2; r.run();
          KILN025 | Runnable[] steps = {() -> {}, () -> {}};
          KILN026 | throw new IllegalStateException("at " + i);
          KILN026 | assert a[i] > 0 : "at " + i;
          KILN026 | assert a[i] > 0 : i;
          KILN026 | throw new IndexOutOfBoundsException(i);
          KILN026 | throw new IllegalStateException("outer", new Error());
          KILN026 | throw new IllegalStateException() {};
          KILN026 | throw FAILURE;
          KILN026 | class Local extends Error {} throw new Local();
          KILN027 | System.err.println("text");
          KILN027 | System.out.flush();
          KILN027 | System.out.printf("%d %d", i);
          KILN027 | System.out.printf("%f", i);
          KILN027 | System.out.printf("%q", i);
          KILN027 | System.out.printf("%", i);
          KILN027 | System.out.printf("%" + i + "d", i);
          KILN027 | System.out.printf("%s", new Point(i));
          """)
  void statement(String code, String statement) {
    assertMarkedErrors(
        """
        class Bad {
          static final long STARTED = System.nanoTime();
          static final Error FAILURE = new Error();
          static final Point MOVING = new Point((int) System.nanoTime());
          static int counter;

          record Point(int x) {}

          enum Side { LEFT, RIGHT }

          static <T> T same(T value) { return value; }

          @Kernel
          static void k(@Index int i, int[] a) {
            %s // %s
          }
        }
        """
            .formatted(statement, code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN013 | static int f(int n) { return g(n); } static int g(int n) { return f(n); }
          KILN013 | static int f(int n) { IntUnaryOperator g = m -> f(m); return g.applyAsInt(n); }
          KILN013 | static int f(int n) { IntUnaryOperator g = Bad::f; return g.applyAsInt(n); }
          KILN013 | interface S { int at(S s); } static int f(int n) { S s = t -> t.at(t); return s.at(s); }
          KILN016 | static synchronized int f(int n) { return n; }
          KILN019 | static native int f(int n);
          KILN023 | static int f(int n) { return g()[0]; } static int[] g() { return new int[1]; }
          KILN023 | static int f(int n) { return g().a()[0]; } record R(int[] a) {} static R g() { return new R(new int[1]); }
          KILN023 | static int f(int n) { return g().applyAsInt(n); } static IntUnaryOperator g() { int[] t = {1}; return m -> t[m]; }
          KILN025 | enum E { A { int g() { return 1; } }; int g() { return 0; } } static int f(int n) { return E.A.g(); }
          KILN025 | interface S { int g(); } enum E implements S { A { public int g() { return 1; } } } static int f(int n) { S s = E.A; return s.g(); }
          KILN025 | interface S {} record A() implements S {} record B() implements S {} static int f(int n) { S s = new A(); if (n > 0) s = new B(); S t = s; return n; }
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

  @Test
  void checkedExceptionInAHelper() {
    assertMarkedErrors(
        """
        class Bad {
          @Kernel
          static void k(@Index int i) {
            Step step = Bad::fail;
          }

          interface Step { void run() throws Exception; }

          static void fail() throws Exception {
            throw new java.io.IOException("checked"); // KILN026
          }
        }
        """);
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
