package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedErrors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A device runs a field's initialiser again, which must give what it gave the JVM. */
final class StaticFieldTest {
  private static final String FIELDS =
      """
      class Fields {
        record Box(int x) {}

        enum Side { LEFT, RIGHT }

        %s

        @Kernel
        static void k(@Index int i, int[] a) {
          a[i] = VALUE.x(); %s
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final Box VALUE = new Box(4711);",
        "static final Box VALUE; static { VALUE = new Box(4711); }",
        "static final Box FIRST = new Box(4711), VALUE = FIRST;",
        "static final int BITS = Integer.bitCount(4711); static final Box VALUE = new Box(BITS);",
        "static final Box VALUE = new Box(Fields.LATER); static final int LATER = 4711;",
        "record Turn(Side side, int x) {} static final Turn VALUE = new Turn(Side.LEFT, 4711);",
        "record Odd(int x) { Odd { x |= 1; } } static final Odd VALUE = new Odd(4711);",
      })
  void valueThatIsFixedIsCopied(String fields) {
    assertThat(Snippets.resource(Snippets.compile(FIELDS.formatted(fields, "")), "Fields.cl"))
        .contains("4711");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final Box VALUE = Fields.LATER, LATER = new Box(1);",
        "static final Box VALUE = new Box(Fields.LATER); static final int LATER = Math.abs(1);",
        "static final Box VALUE = Fields.VALUE;",
        "static final Box VALUE = Other.BOX; static class Other { static final Box BOX = VALUE; }",
        "record Sum(int x) { Sum { x += LATER; } } static final Sum VALUE = new Sum(1);"
            + " static final int LATER = Math.abs(1);",
        "record Sum(int x) { Sum { x += T[0]; } } static final Sum VALUE = new Sum(1);"
            + " private static final int[] T = {1};",
      })
  void valueThatDependsOnTheOrderOfInitialisationIsRefused(String fields) {
    assertMarkedErrors(FIELDS.formatted(fields, "// KILN014"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final Box VALUE; static { int x = 1; VALUE = new Box(x); }",
        "static boolean c; static final Box VALUE = c ? new Box(1) : new Box(2);",
        "static boolean c; static final Box VALUE; static { if (c) VALUE = new Box(1); else VALUE = new Box(2); }",
        "static final Box VALUE = make(); static Box make() { return new Box(1); }",
        "static final Box VALUE = make(); static Box make() { return new Box((int) Math.random()); }",
        "static final Box VALUE = new Box((int) (1e9 * Math.sin(1)));",
        "record Loud(int x) { Loud { System.out.print(x); } } static final Loud VALUE = new Loud(1);",
      })
  void valueThatADeviceCannotRepeatIsRefused(String fields) {
    assertMarkedErrors(FIELDS.formatted(fields, "// KILN014"));
  }

  @Test
  void tableThatReadsAFieldBeforeItIsSetIsRefused() {
    assertMarkedErrors(
        """
        class Fields {
          private static final int[] T = {Fields.LATER}; // KILN024
          static final int LATER = Math.abs(1);

          @Kernel
          static void k(@Index int i, int[] a) {
            a[i] = T[0];
          }
        }
        """);
  }
}
