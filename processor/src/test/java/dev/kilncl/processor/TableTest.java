package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedErrors;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel holds a copy of a table, so nothing may be able to change the original. */
final class TableTest {
  private static final String WITH_MEMBER =
      """
      class Tables {
        private static final int[] FLAT = {3, 1, 4};
        private static final int[][] ROWS = {{1, 5}, {9, 2}};

        @Kernel
        static void k(@Index int i, int[] a) {
          a[i] = FLAT[a[i]] + ROWS[a[i]][i & 1];
        }

        %s
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final int[] T = {1, 2};",
        "public static final int[] T = {1, 2};",
        "private static final int[] T = new int[2];",
        "private static final int[] T = {1, (int) System.nanoTime()};",
        "private static final int[] T = make(); static int[] make() { return new int[2]; }",
        "private static final int[] T; static { int[] t = {1, 2}; T = t; }",
      })
  void declarationThatDoesNotFixTheElements(String declaration) {
    assertMarkedErrors(
        """
        class Tables {
          %s // KILN024

          @Kernel
          static void k(@Index int i, int[] a) {
            a[i] = T[i];
          }
        }
        """
            .formatted(declaration));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static { FLAT[0] = 1; }",
        "void m() { FLAT[0]++; }",
        "void m() { (Tables.FLAT[0]) += 2; }",
        "void m() { ROWS[0][1] = 1; }",
        "void m() { ROWS[0] = new int[2]; }",
        "void m() { int[] alias = FLAT; alias[0] = 1; }",
        "void m(int[] other, boolean b) { (b ? other : FLAT)[0] = 1; }",
        "void m(int[] other) { (other = FLAT)[0] = 1; }",
        "void m() { for (int[] row : ROWS) row[0] = 1; }",
        "void m() { ROWS.clone()[0][0] = 1; }",
        "void m() { clear(FLAT); } static void clear(int[] t) { t[0] = 0; }",
        "void m() { clear(FLAT); } static void clear(int[]... t) { t[0][0] = 0; }",
        "void m() { overridable(FLAT); } void overridable(int[] t) {}",
        "void m() { java.util.Arrays.sort(FLAT); }",
        "void m() { java.util.Arrays.copyOf(ROWS, 1)[0][0] = 1; }",
        "void m(int[] from) { System.arraycopy(from, 0, FLAT, 0, 1); }",
        "int[] m() { return FLAT; }",
        "int[] m() { return ROWS[1]; }",
        "int[] field = FLAT;",
        "Object m() { Object o = FLAT; return o; }",
        "java.util.function.Supplier<int[]> m() { return () -> FLAT; }",
        "static class Inner { void m() { FLAT[0] = 1; } }",
        "record Holder(int[] t) {} Holder m() { return new Holder(FLAT); }",
      })
  void useThatCouldChangeIt(String member) {
    assertMarkedErrors(WITH_MEMBER.formatted(member + " // KILN024"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int m() { return FLAT.length + ROWS[0].length; }",
        "int[] m() { return FLAT.clone(); }",
        "int[] m() { return ROWS[0].clone(); }",
        "void m(int[] to) { to[FLAT[0]] = 1; }",
        "int m() { int s = 0; for (int[] row : ROWS) for (int n : row) s += n; return s; }",
        "int m() { int[] alias = FLAT; return first(alias); } static int first(int[] t) { return t[0]; }",
        "String m() { return java.util.Arrays.toString(FLAT); }",
        "void m(int[] to) { System.arraycopy(FLAT, 0, to, 0, 1); }",
      })
  void useThatOnlyReadsIt(String member) {
    String source = Snippets.resource(Snippets.compile(WITH_MEMBER.formatted(member)), "Tables.cl");

    assertThat(source).contains("constant int Tables_FLAT[] = {3, 1, 4};");
    assertThat(source).contains("constant int Tables_ROWS[] = {1, 5, 9, 2};");
  }
}
