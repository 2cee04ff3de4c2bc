package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static java.util.stream.Collectors.joining;

import com.google.testing.compile.Compilation;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Both sides of each limit in {@code docs/language.md}. Where code doubles at each level, there are
 * so many levels that a compiler which expanded them would never end.
 */
@Timeout(120) // only there to end a hang
final class LimitsTest {
  /** javac itself needs more than the default stack for the deepest of these sources. */
  private static final long STACK_BYTES = 256L << 20;

  private static final int DOUBLINGS = 60;

  @Test
  void expressionsMayBeAsDeepAsJavacTakesThem() throws Exception {
    assertAccepted(kernel("a[i] = i" + " + i".repeat(10_000) + ";", ""));
  }

  @Test
  void nestingOfBlocks() throws Exception {
    IntFunction<String> nested =
        depth ->
            kernel(
                "if (a[i] > 0) { a[i]--; ".repeat(depth)
                    + "a[i]++; } else { a[i] = 1; }".repeat(depth),
                "");

    assertAccepted(nested.apply(190));
    assertRefused(nested.apply(201), "blocks over 200 levels");
  }

  @Test
  void depthOfCalls() throws Exception {
    // The kernel and the last helper are two of the levels.
    assertAccepted(calls(198, "return NEXT(n) + 1;"));
    assertRefused(calls(199, "return NEXT(n) + 1;"), "over 200 levels");
  }

  @Test
  void callTreeThatDoubles() throws Exception {
    assertAccepted(calls(10, "return NEXT(n) + NEXT(n + 1);"));
    assertRefused(calls(DOUBLINGS, "return NEXT(n) + NEXT(n + 1);"), "over 100000 operations");
  }

  /** The analysis evaluates a test more than once, and must not do so at every level. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "int s = 0; for (int k = 0; k < NEXT(n); k++) s++; return s;",
        "int s = 0; for (int k = 0; k < n; k += NEXT(n)) s++; return s;",
        "int s = 0; for (int k = 0; k < n; k++) s += NEXT(k); return s;",
        "while (n > 0 && NEXT(n) > n) n--; return n;",
        "do { n--; } while (NEXT(n) > 0); return n;",
        "return n > 0 && n < NEXT(n) ? n : 0;",
      })
  void callsInLoopsAndTestsDoNotDouble(String body) throws Exception {
    assertAccepted(calls(DOUBLINGS, body));
  }

  @Test
  void copiesForLambdasThatDouble() throws Exception {
    String level =
        "static int f#(Op g) { return NEXT(n -> g.at(n) + 1) + NEXT(n -> g.at(n) + 2); }";
    String members =
        "interface Op { int at(int n); }"
            + levels(DOUBLINGS, level, "f")
            + ("static int f" + DOUBLINGS + "(Op g) { return g.at(0); }");

    assertRefused(kernel("a[i] = f0(n -> n);", members), "too many copies");
  }

  @Test
  void genericRecordThatDoubles() throws Exception {
    String members =
        "record Two<T>(T a, T b) {} record One(int x) {}"
            + levels(DOUBLINGS, "static <T> int f#(T t) { return NEXT(new Two<>(t, t)); }", "f")
            + ("static <T> int f" + DOUBLINGS + "(T t) { return 0; }");

    assertAccepted(kernel("a[i] = f0(new One(i));", members));
  }

  @Test
  void localArrays() throws Exception {
    String use = " t[a[i]] = 1; a[i] = t[i];";

    assertAccepted(kernel("byte[] t = new byte[32768];" + use, ""));
    assertRefused(kernel("byte[] t = new byte[32769];" + use, ""), "32768 bytes of local arrays");
  }

  @Test
  void localArraysCountOnceForEachCall() throws Exception {
    String helper = "static int f(int n) { int[] t = new int[5000]; return t[n]; }";

    assertAccepted(kernel("a[i] = f(i);", helper));
    assertRefused(kernel("a[i] = f(i) + f(1);", helper), "bytes of local arrays");
  }

  @Test
  void localArrayWhoseSizeWouldWrap() throws Exception {
    String body = "long[][][] t = new long[1 << 30][1 << 30][16]; t[i][i][i] = 1;";

    assertRefused(kernel(body, ""), "bytes of local arrays");
  }

  @Test
  void stackOfARecursiveMethod() throws Exception {
    String source =
        kernel("a[i] = f(i);", "static int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }");

    assertAccepted(source.replace("@Kernel", "@Kernel(depth = 1000)"));
    assertRefused(source.replace("@Kernel", "@Kernel(depth = 100_000)"), "objects and stack");
  }

  @Test
  void largeRecords() throws Exception {
    String twoKiB =
        "record Row(%s long x) {} record Page(%s Row r) {}"
            .formatted(levels(31, "long x#,", ""), levels(7, "Row r#,", ""));
    IntFunction<String> variables =
        count ->
            "class Big { @Kernel static void k(@Index int i, Page[] a, Page[] b) { %s } %s }"
                .formatted(levels(count, "Page p# = a[#]; b[i] = p#;", ""), twoKiB);

    assertAccepted(variables.apply(64));
    assertRefused(variables.apply(65), "262144 bytes of large records");
  }

  @Test
  void arguments() throws Exception {
    String kernel = "class Big { @Kernel static void k(@Index int i %s, long x, %s y) {} }";
    String arrays = levels(59, ", int[] a#", "");

    assertAccepted(kernel.formatted(arrays, "int"));
    assertRefused(kernel.formatted(arrays, "long"), "960 bytes of arguments");
  }

  @Test
  void tablesBeyondConstantMemoryAreReadAtTheLaunch() throws Exception {
    // In two classes, since a static initialiser holds at most 64 KiB of byte code.
    IntFunction<String> tables =
        second -> kernel("a[i] = (int) (A.T[i] + B.T[i]);", table("A", 3840) + table("B", second));

    assertThat(Snippets.resource(compile(tables.apply(3840)), "Big.kiln")).doesNotContain("hidden");
    assertThat(Snippets.resource(compile(tables.apply(3841)), "Big.kiln"))
        .contains("hidden array demo.Big$B T");
  }

  private static String table(String owner, int longs) {
    return "static class %s { private static final long[] T = {%s}; }"
        .formatted(owner, "1,".repeat(longs));
  }

  @Test
  void result() throws Exception {
    assertAccepted(combining(15));
    assertRefused(combining(16), "120 bytes in its result");
  }

  private static String combining(int longs) {
    return """
    class Big {
      record R(%s) {}

      @Kernel(combine = "first")
      static R k(@Index int i, R[] a) { return a[i]; }

      static R first(R a, R b) { return a; }
    }
    """
        .formatted(IntStream.range(0, longs).mapToObj(n -> "long x" + n).collect(joining(",")));
  }

  @Test
  void partsOfALocalRecord() throws Exception {
    assertAccepted(kernel("R0[] r = {};", records(9)));
    assertRefused(kernel("R0[] r = {};", records(10)), "over 2000 parts");
    assertRefused(kernel("R0[] r = {};", records(DOUBLINGS)), "over 2000 parts");
  }

  @Test
  void partsOfARecordParameter() throws Exception {
    String kernel = "@Kernel static void k(@Index int i, R0[] a) {}";

    assertRefused("class Big {" + kernel + records(DOUBLINGS) + "}", "over 2000 parts");
  }

  /** The first of these has 3 * 2^depth - 1 parts. */
  private static String records(int depth) {
    return levels(depth, "record R#(NEXT a, NEXT b) {}", "R") + "record R" + depth + "(int x) {}";
  }

  private static String calls(int depth, String body) {
    return kernel(
        "a[i] = f0(i);",
        levels(depth, "static int f#(int n) { " + body + " }", "f")
            + ("static int f" + depth + "(int n) { return n; }"));
  }

  /** Repeats a member, with its number for {@code #} and its successor's name for NEXT. */
  private static String levels(int count, String member, String prefix) {
    return IntStream.range(0, count)
        .mapToObj(n -> member.replace("#", Integer.toString(n)).replace("NEXT", prefix + (n + 1)))
        .collect(joining("\n"));
  }

  private static String kernel(String body, String members) {
    return "class Big { @Kernel static void k(@Index int i, int[] a) { %s }\n%s }"
        .formatted(body, members);
  }

  private static void assertAccepted(String source) throws Exception {
    assertThat(Snippets.resource(compile(source), "Big.cl")).contains("kernel void k_");
  }

  private static void assertRefused(String source, String reason) throws Exception {
    Compilation compilation = compile(source);

    assertThat(compilation).hadErrorCount(1);
    String message = compilation.errors().get(0).getMessage(Locale.ROOT);
    assertThat(message).startsWith("[KILN020] ");
    assertThat(message).contains(reason);
    assertThat(message.lines()).hasSize(1);
  }

  private static Compilation compile(String source)
      throws InterruptedException, ExecutionException {
    FutureTask<Compilation> task = new FutureTask<>(() -> Snippets.compile(source));
    Thread thread = new Thread(null, task, "javac", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    return task.get();
  }

  @Test
  void guardsInARowAreNoNesting() {
    String guards = "if (a[i] == j) continue; s += j;".repeat(400);

    assertThat(
            Snippets.compile(
                    "class K { @Kernel static void k(@Index int i, int[] a) { int s = 0;"
                        + " for (int j = 0; j < i; j++) { %s } a[i] = s; } }".formatted(guards))
                .errors())
        .isEmpty();
  }
}
