package dev.kilncl.fuzz.generate;

import java.util.List;

/**
 * Writes a program on three arrays, which may be one. A loop reads other elements than its own only
 * from an array that cannot be the one it writes, so Java's result does not depend on its threads.
 * Each statement that can throw has a line of its own.
 */
final class ProgramWriter {
  private static final List<String> ARRAYS = List.of("a", "b", "c");

  /** Gives the lambdas effectively final copies of the variables. */
  private static final String COPIES = "int[] x = a, y = b, z = c; int u = s, v = t;\n";

  private static final List<String> COPIED = List.of("x", "y", "z");

  private final long seed;
  private final Dice dice;
  private final StringBuilder helpers = new StringBuilder();
  private int names;

  ProgramWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
  }

  RandomKernel write() {
    String body =
        "int s = k, t = 1;\n"
            + statements(dice.between(1, 3), 2)
            + Text.block("", COPIES + loops()).stripLeading()
            + "return s * 31L + t + (c.length > 0 ? c[c.length - 1] : 0);\n";
    String header =
        "@Kernel\nstatic long %s(int n, int k, int[] a, int[] b, int[] c, java.util.function.IntConsumer log)";
    return new RandomKernel(
        seed,
        Text.layOut(helpers + Text.block(header.formatted(RandomKernel.method(seed)), body)),
        List.of(),
        List.of(),
        null);
  }

  private String name(String stem) {
    return stem + seed + "_" + names++;
  }

  private String statements(int count, int depth) {
    StringBuilder all = new StringBuilder();
    for (int i = 0; i < count; i++) {
      all.append(statement(depth));
    }
    return all.toString();
  }

  private String statement(int depth) {
    return dice.either(5, () -> Text.block("", COPIES + loops()).stripLeading())
        .or(4, this::onHost)
        .or(2, this::wholeArray)
        .orIf(depth > 0, 2, () -> Text.when(condition(), statements(1, depth - 1), onHost()))
        .orIf(depth > 0, 3, () -> repeated(depth))
        .or(1, this::guarded)
        .roll();
  }

  private String repeated(int depth) {
    String round = name("round");
    String goesOn = dice.percent(40) ? " && " + condition() : "";
    return Text.block(
        "for (int %1$s = 0; %1$s < %2$d%3$s; %1$s++)".formatted(round, dice.between(2, 4), goesOn),
        statements(dice.between(1, 2), depth - 1) + onHost());
  }

  /** What a loop has written before its fault is unspecified, so only folds are caught. */
  private String guarded() {
    return "try {\n"
        + COPIES
        + fold(COPIED, extent())
        + "} catch (RuntimeException "
        + name("fault")
        + ") {\n"
        + onHost()
        + "}\n";
  }

  private String condition() {
    return dice.pick("s > t", "(s & 3) != 0", "t % 2 == 0", "k < 2", "a == b", "a.length > n");
  }

  private String onHost() {
    String first = dice.pick(ARRAYS);
    String second = dice.pick(ARRAYS);
    String old = name("old");
    return dice.either(
                3,
                () ->
                    "{ int[] %1$s = %2$s; %2$s = %3$s; %3$s = %1$s; }"
                        .formatted(old, first, second))
            .or(
                2,
                () -> dice.pick("s = s * 3 + t;", "t ^= s >> 2;", "t = Math.min(s, t);", "s /= t;"))
            .or(
                2,
                () -> "%s[%s] = %s;".formatted(first, place(first), dice.pick("s", "t + 1", "7")))
            .or(2, () -> "%s = %s[%s];".formatted(dice.pick("s", "t"), first, place(first)))
            .or(1, () -> "log.accept(%s);".formatted(dice.pick("s", "k")))
            .roll()
        + "\n";
  }

  private String place(String array) {
    return dice.pick("0", "k", array + ".length - 1", "(s & 0xffff) % " + array + ".length");
  }

  private String wholeArray() {
    String to = dice.pick(ARRAYS);
    String from = dice.pick(ARRAYS);
    return dice.pick(
                "%1$s = %2$s.clone();",
                "%1$s = new int[%2$s.length];",
                "%1$s = java.util.Arrays.copyOf(%2$s, n + k);",
                "java.util.Arrays.fill(%1$s, s);",
                "java.util.Arrays.fill(%1$s, k, n, t);",
                "System.arraycopy(%2$s, k, %1$s, 0, n - k);",
                "System.arraycopy(%2$s, 0, %1$s, 0, %1$s.length);",
                "%1$s = java.util.Arrays.stream(%2$s).parallel().map(e -> e * 5).toArray();",
                dice.pick(
                    "java.util.Arrays.parallelPrefix(%1$s, Integer::sum);",
                    "%1$s = java.util.Arrays.stream(%2$s).parallel().filter(e -> e != 3).toArray();",
                    "%1$s = %2$s;"))
            .formatted(to, from)
        + "\n";
  }

  private String extent() {
    return dice.pick("n", "n", "n", "x.length", "n - k");
  }

  /** Neighbours, mostly over one range. */
  private String loops() {
    String extent = extent();
    boolean hasOwn = dice.percent(50);
    StringBuilder all = new StringBuilder();
    if (hasOwn) {
      all.append("int[] own = new int[").append(dice.pick("n", extent)).append("];\n");
      all.append(map("own", COPIED, COPIED, extent));
    }
    List<String> visible = hasOwn ? List.of("x", "y", "z", "own", "own", "own") : COPIED;
    for (int left = dice.between(1, 2); left > 0; left--) {
      String range = dice.percent(85) ? extent : extent();
      all.append(
          dice.percent(40)
              ? fold(visible, range)
              : map(dice.pick(COPIED), visible, hasOwn ? List.of("own") : List.of(), range));
    }
    return all.toString();
  }

  /** Takes the arrays that it may read at its own index, and those that it may read anywhere. */
  private String map(String target, List<String> own, List<String> others, String extent) {
    String value = value(own, others);
    String store = target + "[i] " + dice.pick("=", "=", "+=") + " " + value;
    return dice.either(6, () -> range(extent) + ".forEach(i -> " + store + ");\n")
        .or(1, () -> "java.util.Arrays.parallelSetAll(" + target + ", i -> " + value + ");\n")
        .or(1, () -> range(extent) + ".filter(i -> i % 3 != 1).forEach(i -> " + store + ");\n")
        .or(1, () -> helper() + "(" + extent + ", i -> " + store + ");\n")
        .roll();
  }

  private String helper() {
    String name = name("each");
    helpers.append(
        Text.block(
            "static void " + name + "(int count, java.util.function.IntConsumer action)",
            "java.util.stream.IntStream.range(0, count).parallel().forEach(action);\n"));
    return name;
  }

  private String fold(List<String> arrays, String extent) {
    String values = range(extent) + ".map(i -> " + value(arrays, arrays) + ")";
    String result =
        dice.either(4, () -> values + ".sum()")
            .or(1, () -> values + dice.pick(".max().orElse(v)", ".min().getAsInt()"))
            .or(1, () -> "(int) " + values + ".filter(e -> e > u).count()")
            .or(1, () -> values + ".filter(e -> e > u).max().orElse(-1)")
            .or(1, () -> "(int) (" + values + ".average().orElse(0) * 8)")
            .or(
                1,
                () -> values + ".reduce(0, (p, q) -> " + dice.pick("p ^ q", "q != 0 ? q : p") + ")")
            // Java may end a match before the element that faults.
            .or(1, () -> "java.util.Arrays.stream(y).parallel().anyMatch(e -> e == v) ? 5 : 2")
            .roll();
    return dice.pick("s", "t") + dice.pick(" = ", " += ") + result + ";\n";
  }

  private String range(String extent) {
    return "java.util.stream.IntStream.range(%s, %s).parallel()"
        .formatted(dice.percent(90) ? "0" : "k", extent);
  }

  private String value(List<String> own, List<String> others) {
    String operator = dice.percent(6) ? "/" : dice.pick("+", "-", "*", "^");
    return Text.binary(dice.pick(own) + "[i]", operator, operand(own, others));
  }

  private String operand(List<String> own, List<String> others) {
    return dice.either(3, () -> dice.pick(own) + "[i]")
        .or(4, () -> dice.pick("u", "v", "i", "k", "(u + v)"))
        .orAny(others, 2, array -> array + dice.pick("[i + k]", "[n - 1 - i]", "[i / 2]", "[0]"))
        .orAny(others, 1, array -> array + "[" + dice.pick(own) + "[i] & 7]")
        .roll();
  }
}
