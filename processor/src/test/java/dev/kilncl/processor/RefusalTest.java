package dev.kilncl.processor;

import static dev.kilncl.processor.Snippets.assertMarkedErrors;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways to each refusal that the manual's examples do not show. */
final class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KILN001 | @Kernel static native void k(@Index int i);
          KILN002 | private static class P { @Kernel static void k(@Index int i) {} }
          KILN003 | @Kernel static void k() {}
          KILN003 | @Kernel static void k(@Index float i) {}
          KILN003 | @Kernel static void k(@Index int a, @Index int b, @Index int c, @Index int d) {}
          KILN004 | @Kernel static void k(@Index int i, String s) {}
          KILN004 | @Kernel static void k(@Index int i, Integer[] boxes) {}
          KILN004 | private class P {} @Kernel static void k(@Index int i, Iterable<? extends P> p) {}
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
          KILN011 | Object o = a;
          KILN012 | a[i] = (Integer) i;
          KILN012 | a[i] = Integer.valueOf(i);
          KILN014 | counter = i;
          KILN014 | counter++;
          KILN014 | Bad.counter += i;
          KILN014 | a[i] = (int) STARTED;
          KILN015 | try { a[i] = 1; } finally { a[i] = 2; }
          KILN019 | a[i] = (int) System.nanoTime();
          """)
  void statement(String code, String statement) {
    assertMarkedErrors(
        """
        class Bad {
          static final long STARTED = System.nanoTime();
          static int counter;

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
          KILN016 | static synchronized int f(int n) { return n; }
          KILN019 | static native int f(int n);
          """)
  void helper(String code, String helper) {
    assertMarkedErrors(
        """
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
}
