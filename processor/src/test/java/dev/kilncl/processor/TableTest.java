package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel holds a copy of a table only if nothing can change it. Launches read the others. */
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
        "private static final int[] T = {Tables.LATER}; static final int LATER = Math.abs(1);",
        "private static int[] T = {1, 2};",
      })
  void declarationThatDoesNotFixTheElements(String declaration) {
    Compilation compilation =
        Snippets.compile(
            """
            class Tables {
              %s

              @Kernel
              static void k(@Index int i, int[] a) {
                a[i] = T[i];
              }
            }
            """
                .formatted(declaration));

    assertThat(fields(compilation, "hidden")).containsExactly("T");
    assertThat(Snippets.resource(compilation, "Tables.cl")).doesNotContain("Tables_T[]");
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
    String changed = member.contains("ROWS") ? "ROWS" : "FLAT";

    Compilation compilation = Snippets.compile(WITH_MEMBER.formatted(member));

    assertThat(fields(compilation, "hidden")).containsExactly(changed);
    assertThat(Snippets.resource(compilation, "Tables.cl")).doesNotContain(changed + "[] =");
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
    Compilation compilation = Snippets.compile(WITH_MEMBER.formatted(member));
    String source = Snippets.resource(compilation, "Tables.cl");

    assertThat(fields(compilation, "hidden")).isEmpty();
    assertThat(fields(compilation, "assumes")).containsExactly("FLAT", "ROWS");
    assertThat(source).contains("constant int Tables_FLAT[] = {3, 1, 4};");
    assertThat(source).contains("constant int Tables_ROWS[] = {1, 5, 9, 2};");
  }

  /** The fields that the descriptor's lines of one kind name. */
  private static List<String> fields(Compilation compilation, String keyword) {
    return Snippets.resource(compilation, "Tables.kiln")
        .lines()
        .filter(line -> line.strip().startsWith(keyword + " ") && line.contains(" demo.Tables "))
        .map(line -> line.substring(line.lastIndexOf(' ') + 1))
        .distinct()
        .toList();
  }
}
