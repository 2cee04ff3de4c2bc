package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static dev.kilncl.processor.Snippets.compile;
import static dev.kilncl.processor.Snippets.resource;

import com.google.testing.compile.Compilation;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compiling on several threads shows neither in the results nor in the threads that are left. */
final class BackgroundTest {
  private static final int CLASSES = 8;
  private static final String LIBRARY = "class Later { static int twice(int x) { return 2 * x; } }";

  @AfterEach
  void noThreadOutlivesTheCompilation() {
    assertThat(Thread.getAllStackTraces().keySet().stream().map(Thread::getName))
        .doesNotContain("kiln-compiler");
  }

  @Test
  void eachClassGetsTheFilesThatItGetsAlone() {
    Compilation together = compile(classes(BackgroundTest::valid, LIBRARY));

    for (int i = 0; i < CLASSES; i++) {
      Compilation alone = compile(LIBRARY, valid(i));
      for (String file : List.of("Part" + i + ".cl", "Part" + i + ".kiln")) {
        assertThat(resource(together, file)).isEqualTo(resource(alone, file));
      }
    }
  }

  @Test
  void aClassThatNeedsNoOtherGetsTheSameFilesFirstOrLast() {
    String alone =
        """
        class Alone {
          record Pair(int a, int b) { int sum() { return a + b; } }
          @Kernel static void k(@Index int i, int[] a) { a[i] = new Pair(i, a[i]).sum(); }
        }
        """;

    Compilation first = compile(alone, LIBRARY, valid(0));
    Compilation last = compile(LIBRARY, valid(0), alone);

    assertThat(resource(first, "Alone.cl")).contains("Alone_Pair_sum");
    assertThat(resource(first, "Alone.cl")).isEqualTo(resource(last, "Alone.cl"));
  }

  @Test
  void errorsComeInTheOrderOfTheClasses() {
    Compilation compilation = compile(classes(BackgroundTest::refused, LIBRARY));

    assertThat(compilation.errors().stream().map(e -> e.getSource().getName()))
        .containsExactlyElementsIn(
            IntStream.range(0, CLASSES).mapToObj(i -> "demo/Part" + i + ".java").toList())
        .inOrder();
    assertThat(compilation.errors().stream().map(Snippets::code).distinct())
        .containsExactly("KILN019");
  }

  @Test
  void errorInTheJavaIsTheOnlyOne() {
    Compilation compilation =
        compile(classes(BackgroundTest::valid, LIBRARY, "class Broken { int x = \"text\"; }"));

    assertThat(compilation).failed();
    assertThat(compilation.errors().stream().map(Snippets::code)).containsExactly("javac");
  }

  private static String[] classes(IntFunction<String> part, String... others) {
    return Stream.concat(IntStream.range(0, CLASSES).mapToObj(part), Stream.of(others))
        .toArray(String[]::new);
  }

  private static String valid(int number) {
    return part(number, "");
  }

  private static String refused(int number) {
    return part(number, "System.nanoTime();");
  }

  /** Every other class needs one that javac analyses after it. */
  private static String part(int number, String statement) {
    String value = number % 2 == 0 ? "Later.twice(i)" : "i";
    return "class Part%d { @Kernel static void k(@Index int i, int[] a) { a[i] = %s + %d; %s } }"
        .formatted(number, value, number, statement);
  }
}
