package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A field's value is in the code only if it is certain. Each launch reads the others. */
final class StaticFieldTest {
  private static final String ASSUMED = "assumes demo.Fields VALUE";

  @Test
  void compileTimeConstantNeedsNothingOfTheLaunch() {
    Compilation compilation =
        compile("static final int VALUE = Fields.LATER, LATER = 4711;", "VALUE");

    assertThat(Snippets.resource(compilation, "Fields.cl")).contains("4711");
    assertThat(inputs(compilation)).isEmpty();
  }

  /** A launch from the static initialiser may come before the field is set. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final int VALUE; static { VALUE = 4711; }",
        "static final long VALUE; static { VALUE = 4711; }",
        "static final int FIRST; static { FIRST = 4700; } static final int VALUE = FIRST + 11;",
      })
  void integerThatIsCertainIsCopiedAndAssumedToBeSet(String fields) {
    Compilation compilation = compile(fields, "(int) VALUE");

    assertThat(Snippets.resource(compilation, "Fields.cl")).contains("4711");
    assertThat(inputs(compilation)).containsExactly(ASSUMED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static int VALUE = 4711;",
        "static final long VALUE = System.nanoTime() + 4711;",
        "static final double VALUE = Math.sin(4711);",
        "static final int VALUE; static { int x = 4711; VALUE = x; }",
        "static boolean c; static final int VALUE = c ? 1 : 4711;",
        "static boolean c; static final int VALUE; static { if (c) VALUE = 1; else VALUE = 4711; }",
        "static final int VALUE = Fields.VALUE + 4711;",
        "static final int VALUE = Fields.LATER, LATER; static { LATER = 4711; }",
        "static final int VALUE = Other.X; static class Other { static final int X = VALUE + 4711; }",
      })
  void otherNumberIsReadAtTheLaunch(String fields) {
    Compilation compilation = compile(fields, "(int) VALUE");

    assertThat(Snippets.resource(compilation, "Fields.cl")).doesNotContain("4711");
    assertThat(inputs(compilation)).containsExactly("hidden value demo.Fields VALUE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final Box VALUE = new Box(4711);",
        "static final int FIRST; static { FIRST = 4700; } static final Box VALUE = new Box(FIRST + 11);",
        "static final dev.kilncl.kernel.Int2 VALUE = new dev.kilncl.kernel.Int2(4711, 1);",
        "static final Wide VALUE = new Wide(0.5, 4711); record Wide(double w, int x) {}",
      })
  void recordOfConstantsIsCopiedAndAssumedToBeSet(String fields) {
    Compilation compilation = compile(fields, "VALUE.x()");

    assertThat(Snippets.resource(compilation, "Fields.cl")).contains("4711");
    assertThat(inputs(compilation)).containsExactly(ASSUMED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final Own VALUE = new Own(1); record Own(int x) { Own { x++; } }",
        "static final Own VALUE = new Own(1L); record Own(int x) { Own(long x) { this(2); } }",
        "static final Own VALUE = new Own(1);"
            + " static class Own { final int x; Own(int x) { this.x = x; } int x() { return x; } }",
        "static final Box VALUE; static { int x = 4711; VALUE = new Box(x); }",
        "static final Box VALUE = new Box(Fields.LATER); static final int LATER = Math.abs(1);",
      })
  void objectThatItsInitialiserMakesIsReadAndAssumedToBeSet(String fields) {
    assertThat(inputs(compile(fields, "VALUE.x()")))
        .containsExactly("hidden object demo.Fields VALUE", "hidden objects", ASSUMED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static Box VALUE = new Box(1);",
        "static final Box VALUE = Fields.LATER, LATER = new Box(1);",
        "static final Box VALUE = Fields.VALUE;",
        "static final Box VALUE = Other.BOX; static class Other { static final Box BOX = VALUE; }",
        "static boolean c; static final Box VALUE = c ? null : new Box(2);",
        "static boolean c; static final Box VALUE; static { if (c) VALUE = null; else VALUE = new Box(2); }",
        "static final Box VALUE = make(); static Box make() { return null; }",
      })
  void objectThatMayBeNullIsReadWithoutAssumptions(String fields) {
    assertThat(inputs(compile(fields, "VALUE.x()")))
        .containsExactly("hidden object demo.Fields VALUE", "hidden objects");
  }

  @Test
  void lambdaIsCopiedAndAssumedToBeSet() {
    Compilation compilation =
        compile(
            "static final java.util.function.IntUnaryOperator VALUE = n -> n + 4711;",
            "VALUE.applyAsInt(i)");

    assertThat(Snippets.resource(compilation, "Fields.cl")).contains("4711");
    assertThat(inputs(compilation)).containsExactly(ASSUMED);
  }

  private static Compilation compile(String fields, String value) {
    return Snippets.compile(
        """
        class Fields {
          record Box(int x) {}

          %s

          @Kernel
          static void k(@Index int i, int[] a) {
            a[i] = %s;
          }
        }
        """
            .formatted(fields, value));
  }

  /** What the descriptor has each launch read or check. */
  private static List<String> inputs(Compilation compilation) {
    return Snippets.resource(compilation, "Fields.kiln")
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith("hidden ") || line.startsWith("assumes "))
        .toList();
  }
}
