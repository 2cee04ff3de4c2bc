package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A program stays within what OpenCL promises, or says what more it needs. */
final class DeviceNeedsTest {
  @Test
  void onlyAKernelWithAFenceAsksForOne() {
    Compilation compilation =
        Snippets.compile(
            """
            class K {
              @Kernel static void plain(@Index int i, int[] a) { Atomics.set(a, 0, 1); }
              @Kernel static void fenced(@Index int i, int[] a) { a[i] = 1; publish(); }
              static void publish() { Atomics.fence(); }
            }
            """);

    assertThat(Snippets.resource(compilation, "K.kiln").lines())
        .containsAtLeast("program 0", "program 1 fence");
  }

  @Test
  void anyNumberOfTablesTakeEightVariablesAtMost() {
    Compilation compilation =
        Snippets.compile(
            "class K { %s @Kernel static void k(@Index int i, float[] a) { %s } }"
                .formatted(
                    each("private static final float[] T# = {#, 2};"),
                    each("a[i] += FloatMath.floor(T#[i & 1]);")));

    assertThat(
            Snippets.resource(compilation, "K.cl")
                .lines()
                .filter(line -> line.matches("(__attribute__.* )?constant .*"))
                .count())
        .isEqualTo(8);
  }

  private static String each(String text) {
    return IntStream.range(0, 30)
        .mapToObj(i -> text.replace("#", "" + i))
        .collect(Collectors.joining("\n"));
  }
}
