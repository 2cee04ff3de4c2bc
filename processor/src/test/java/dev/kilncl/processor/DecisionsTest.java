package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the late passes decide stands in the IR, so that lowering has only to spell it. */
final class DecisionsTest {
  /** The parts of the one kernel's dump, by their roles, without the variables' numbers. */
  private static Map<String, String> after(String pass, String members) {
    Compilation compilation =
        Snippets.javac()
            .withProcessors(new KilnProcessor())
            .withOptions("-Akiln.dump=" + pass)
            .compile(Snippets.file("class K { " + members + " }"));
    assertThat(compilation.errors()).isEmpty();
    Map<String, String> parts = new LinkedHashMap<>();
    String role = "";
    for (String line : compilation.notes().get(0).getMessage(Locale.ROOT).lines().toList()) {
      String text = line.strip().replaceAll("#\\d+", "");
      if (text.startsWith("// ") && !text.contains(".java:")) {
        role = text.substring("// ".length());
      } else {
        parts.merge(role, text + "\n", String::concat);
      }
    }
    return parts;
  }

  @Test
  void onlyTheFastVersionUnrolls() {
    Map<String, String> parts =
        after(
            "unroll",
            "@Kernel static void k(@Index int i, int[] a) { for (int j = 0; j < 4; j++) a[4 * i + j] = j; }");

    assertThat(parts.get("fast version")).contains("while (j < 4) {\nunroll\n");
    assertThat(parts.get("checked version")).doesNotContain("unroll");
  }

  @Test
  void everySixteenthHelperOfAChainStaysACall() {
    StringBuilder members =
        new StringBuilder("@Kernel static void k(@Index int i, int[] a) { a[i] = h40(i); }");
    members.append("static int h1(int x) { return x; }");
    for (int level = 2; level <= 40; level++) {
      members.append("static int h%d(int x) { return x * h%d(x); }".formatted(level, level - 1));
    }

    List<String> lines =
        after("limit-inlining", members.toString()).get("fast version").lines().toList();

    assertThat(
            IntStream.range(1, lines.size())
                .filter(at -> lines.get(at).equals("noinline"))
                .mapToObj(at -> lines.get(at - 1).replaceAll(".*(h\\d+).*", "$1")))
        .containsExactly("h16", "h32");
  }

  @Test
  void onlyTheFastVersionKnowsAnArgumentToBeAligned() {
    Map<String, String> parts =
        after(
            "mark-alignment",
            "@Kernel static void k(@Index int i, float[] a, float[] b) { b[i] = Float4.load(a, 4 * i).x(); }");

    assertThat(parts.get("fast version")).containsMatch("@load\\(.*, true\\)");
    assertThat(parts.get("checked version")).containsMatch("@load\\(.*, false\\)");
  }

  @Test
  void fastMathTakesReciprocalRootsAndHidesNoArgument() {
    String method =
        " static void k(@Index int i, float[] a) { a[i] = a[i] / FloatMath.sqrt(FloatMath.exp(a[i])); }";

    assertThat(after("hide-arguments", "@Kernel" + method).get("fast version"))
        .contains("a[i] / sqrt(exp(opaque(a[i])))");
    assertThat(after("hide-arguments", "@Kernel(fastMath = true)" + method).get("fast version"))
        .contains("a[i] * rsqrt(exp(a[i]))");
  }

  @Test
  void zerosAreHiddenUnlessMathIsFast() {
    String method = " static void k(@Index int i, float[] a) { a[i] = a[i] * 0f + 2f; }";

    assertThat(after("hide-constants", "@Kernel" + method).get("checked version"))
        .contains("(a[i] * unfolded(0.0f)) + 2.0f");
    assertThat(after("hide-constants", "@Kernel(fastMath = true)" + method).get("checked version"))
        .contains("(a[i] * 0.0f) + 2.0f");
  }

  @Test
  void aReductionIsATreeInLocalMemoryThatAFaultDoesNotSkip() {
    Map<String, String> parts =
        after(
            "write-entries",
            "@Kernel(reduce = Reduction.SUM) static int k(@Index int i, int[] a) { return a[i]; }");

    assertThat(parts.get("checked version").lines())
        .containsAtLeast(
            "indices: {",
            "if (@has_faulted()) {",
            "break indices",
            "int[local memory] tree = @allocate(256)",
            "@local_barrier()",
            "partials[@group()] = tree[item]")
        .inOrder();
    assertThat(parts.get("fast version")).doesNotContain("fault");
    assertThat(parts.get("finish")).contains("result[item] = tree[item]");
  }

  @Test
  void binsAreClearedAndAddedAroundTheIndices() {
    String binned =
        after(
                "write-entries",
                "@Kernel static void k(@Index int i, int[] a, int[] n) { Atomics.add(n, a[i] & 7, 1); }")
            .get("gpu_bins version");

    assertThat(binned)
        .containsMatch(
            "(?s)bins\\[bin] = 0.*@local_barrier.*@my_run.*@local_barrier.*@add\\(n, bin");
  }

  @Test
  void aPauseKeepsWhatIsLiveAndRecomputesWhatIsCheap() {
    Map<String, String> parts =
        after(
            "take-turns",
            """
            @Kernel(group = 8) static void k(WorkItem w, int[] a) {
              int at = w.localId(0);
              int dead = a[at + 8];
              int loaded = a[at] + dead;
              w.barrier();
              a[at] = w.reduce(Reduction.SUM, loaded);
              a[a[at]] = 0; // Work-items that can fault each resume by themselves.
            }
            """);

    assertThat(parts.get("fast version")).contains("@barrier(false)");
    assertThat(parts.get("fast version, in turns").lines())
        .containsAtLeast(
            "pause 1 save(loaded) recompute(at)",
            "@post(loaded, turn, scratch)",
            "pause 2 save() recompute(at)",
            "int value = @pick_reduce(1, true, turn, scratch)")
        .inOrder();
    assertThat(parts.get("fast version, in turns")).doesNotContain("@barrier");
  }

  @Test
  void workItemsThatCannotFaultRunAsLoopsBetweenBarriers() {
    String loops =
        after(
                "take-turns",
                """
            @Kernel(group = 8) static void k(WorkItem w, int[] a) {
              int loaded = a[w.localId(0)];
              w.barrier();
              a[7 - w.localId(0)] = loaded;
            }
            """)
            .get("fast version, in turns");

    assertThat(loops)
        .containsMatch("(?s)loop: .*loaded\\[local.x] = .*loop: .* = loaded\\[local.x]");
    assertThat(loops).doesNotContain("pause");
  }
}
