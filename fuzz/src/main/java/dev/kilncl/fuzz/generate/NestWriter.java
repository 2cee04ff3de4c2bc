package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.List;

/**
 * Writes a nest of loops along a row or down a column, for the schedules that reorder such loops.
 * Its values are whole numbers, so that a float's sum shows its order without ending in a NaN.
 */
final class NestWriter {
  private final long seed;
  private final Dice dice;
  private final Signature signature = new Signature();
  private final StringBuilder helpers = new StringBuilder();
  private final boolean isRow;
  private final boolean hasPlanes;
  private final String element;
  private int names;

  NestWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
    isRow = dice.percent(60);
    hasPlanes = dice.percent(20);
    element = dice.pick("int", "int", "int", "short", "byte");
  }

  RandomKernel write() {
    signature.declare("@Index int", "i", Role.INDEX, 0);
    if (hasPlanes) {
      signature.declare("@Index int", "j", Role.INDEX, 1);
    }
    signature.declare("int", "rows", Role.PITCH, 0);
    signature.declare("int", "m", Role.ROUNDS, 0);
    signature.declare("int", "n", Role.BOUNDED, 0);
    signature.declare("int", "d", Role.SCALAR, 0);
    signature.declare(element + "[]", "a", Role.INPUT, 0);
    signature.declare("int[]", "b", Role.INPUT, 0);
    signature.declare(element + "[]", "grid", Role.OUTPUT, 0);
    signature.declare("long[]", "out", Role.OUTPUT, 0);
    StringBuilder body = new StringBuilder();
    body.append("int cell = ").append(hasPlanes ? "j * rows + i" : "i").append(";\n");
    body.append("int s = 1;\nlong t = n;\nfloat f = 0.1f;\nboolean z = false;\n");
    boolean hasOnlySegments = dice.percent(20);
    for (int parts = dice.pick(1, 1, 2, 3); parts > 0; parts--) {
      body.append(hasOnlySegments ? guardedSegment() : part());
    }
    body.append("out[cell]")
        .append(dice.pick(" = ", " = ", " += "))
        .append("(s * 31L + t) * 31 + Float.floatToIntBits(f) + (z ? 1 : 0);\n");
    return signature.kernel(
        seed, helpers, body, hasPlanes ? List.of(1, 3, 9) : List.of(1, 7, 8, 65, 70));
  }

  private String part() {
    return dice.either(6, this::loop)
        .or(1, () -> Text.when(guard(), loop()))
        .or(1, () -> Text.when(guard(), loop(), dice.percent(50) ? loop() : "s--;\n"))
        .or(1, () -> Text.when(guard(), "return;\n") + loop())
        .or(1, () -> between() + loop())
        .or(1, () -> loop() + between())
        .or(1, this::call)
        .or(1, this::search)
        .or(2, this::firstHit)
        .or(1, this::segment)
        .or(1, this::passes)
        .or(
            1,
            () ->
                Text.block(
                    "for (int # = 0; # < n; #++)".replace("#", "k" + names++),
                    loop() + dice.pick("", between())))
        .or(1, this::recurrence)
        .roll();
  }

  private String guard() {
    return dice.pick(
        "i < n",
        "i > 5",
        "(i & 1) == 0",
        "n > 3",
        "2 * i + 1 < rows",
        "(b[cell] & 1) == 0",
        "s > 0");
  }

  private String between() {
    return dice.pick(
        "out[cell] = s;\n",
        "t += out[cell];\n",
        "out[cell] ^= t;\n",
        Text.when("m > 0", "s += grid[" + own("m - 1") + "];\n"),
        Text.when("m > 0", "grid[" + own("0") + "] += s;\n"),
        Text.when("s > n", "out[cell] = 5;\ns++;\n"));
  }

  private String call() {
    String name = "helper" + seed + "_" + names++;
    helpers.append(
        Text.block(
            "static int " + name + "(" + element + "[] array, int at, int step, int left)",
            "int sum = 0;\n"
                + Text.block(
                    "while (left-- > 0)",
                    "sum = " + dice.pick("sum", "sum * 3") + " + array[at];\nat += step;\n")
                + "return sum;\n"));
    return "s += " + name + "(a, " + own("0") + ", " + (isRow ? "1" : "rows") + ", m);\n";
  }

  /** Looks for the place of an extreme, from a start that may lie outside the array. */
  private String search() {
    String best = "best" + names++;
    String array = dice.pick("a", "grid");
    String order = dice.pick(" > ", " <= ");
    String beats = array + "[" + own("k") + "]" + order + array + "[" + own(best) + "]";
    String start = dice.pick("0", "0", "m - 1", array.equals("a") ? "n" : "0");
    String round =
        dice.pick(
            Text.when(beats, dice.pick("", "t += " + best + ";\n") + best + " = k;\n"),
            best + " = " + beats + " ? k : " + best + ";\n");
    return "int "
        + best
        + " = "
        + start
        + ";\n"
        + Text.block("for (int k = 0; k < m; k++)", round + dice.pick("", "s ^= " + best + ";\n"))
        + "s += "
        + best
        + ";\n";
  }

  /** Leaves a loop in the first round of some kind. */
  private String firstHit() {
    String k = "k" + names++;
    String hit = "((" + value(k) + ")" + dice.pick(" & 7", " & 63", " % 1001") + ") == 5";
    String bound = dice.pick("m", "m", "m - 1", "Math.min(i, m)", "(b[cell] & 511)");
    String exit = dice.pick("break;\n", "s += #;\nbreak;\n", "out[cell] = #;\nreturn;\n");
    String skip =
        dice.pick("", "", Text.when("# == i", "continue;\n"), Text.when("# > n * 9", exit));
    String header = "for (; # < " + bound + dice.pick("; #++)", "; #++)", "; # += 3)");
    String loop =
        dice.percent(25)
            ? Text.block("while (# < " + bound + " && !(" + hit + "))", "#++;\n")
            : Text.block(header, skip + Text.when(hit, exit));
    return ("int # = " + dice.pick("0", "0", "1") + ";\n" + loop + "t += #;\n").replace("#", k);
  }

  private String guardedSegment() {
    return dice.either(3, this::segment)
        .or(1, () -> Text.when(guard(), segment()))
        .or(1, () -> Text.when(guard(), "return;\n") + segment())
        .roll();
  }

  /** A loop whose bounds come from data, and whose loads may fault. */
  private String segment() {
    String k = "k" + names++;
    String first =
        dice.pick("b[cell] & 63", "b[cell] & 63", "(b[cell] & 63) + n", "b[cell + 1] % 50");
    String end =
        dice.pick(
            "(b[cell + 1] & 511)", "(b[cell + 1] & 511)", "Math.min(m, b[cell + 1])", "b[cell]");
    if (dice.percent(25)) {
      // These lie so far apart that a group gives up loading them together.
      first = "cell * m + (b[cell] & 1)";
      end = "cell * m + Math.min(m, b[cell + 1] & 31)";
    }
    String value =
        dice.pick("a[#]", "a[#] * b[#]", "b[a[#] & 1023]", "a[#] / (b[#] & 1023)", "a[# + i]");
    String step =
        dice.pick(
            "s += v;\n",
            "s = s * 31 + v;\n",
            "f += v % 1000 * 0.37f;\n",
            "out[cell] += v;\n",
            "out[cell] = out[cell] * 5 + v;\n",
            "t = Math.max(t, v ^ #);\n");
    String header =
        "for (int # = " + first + "; #" + dice.pick(" < ", " < ", " <= ") + end + "; #++)";
    return Text.block(header, "int v = " + value + ";\n" + step).replace("#", k);
  }

  /** Each round loads what the one before has stored. */
  private String recurrence() {
    String before = "grid[" + own("# - 1") + "]";
    String value =
        dice.pick(
            before + " * 3 + a[" + own("#") + "]",
            "Math.max(" + before + ", b[#]) - " + before + " / 2");
    String step = "grid[" + own("#") + "] = (" + element + ") (" + value + ");\n";
    return Text.block(
            "for (int # = 1; # < m; " + dice.pick("#++", "#++", "# += 2") + ")",
            step + dice.pick("", "s += #;\n"))
        .replace("#", "k" + names++);
  }

  /** Several loops over one row, of which the later ones need what the earlier have found. */
  private String passes() {
    StringBuilder code = new StringBuilder();
    String here = "a[" + own("#") + "]";
    for (int count = dice.pick(2, 3); count > 0; count--) {
      String step =
          dice.pick(
              "s = Math.max(s, " + here + ");\n",
              "t += " + here + " - s;\n",
              "f += (" + here + " ^ s) % 1000 * 0.37f;\n",
              "grid[" + own("#") + "] = (" + element + ") (" + here + " + t - s);\n");
      String loop = Text.block("for (int # = 0; # < m; #++)", step).replace("#", "k" + names++);
      code.append(dice.percent(15) ? Text.when(guard(), loop) : loop);
    }
    return code.toString();
  }

  private String loop() {
    String k = "k" + names++;
    String header =
        dice.pick(
            "int # = 0; # < m; #++",
            "int # = 0; # < m; #++",
            "int # = 0; # < m; #++",
            "int # = 1; # < m; #++",
            "int # = 0; # <= m - 1; # += 3",
            "int # = m - 1; # >= 0; #--",
            "int # = 0; # + 1 < m; # += 2",
            "int # = 0; # < Math.min(i, m); #++");
    boolean folds = dice.percent(45);
    StringBuilder body = new StringBuilder("int v = " + value(k) + ";\n");
    for (int count = dice.pick(1, 1, 2, 3); count > 0; count--) {
      body.append(folds ? fold(k) : dice.percent(25) ? fold(k) : ordered(k));
    }
    return Text.block("for (" + header.replace("#", k) + ")", body.toString());
  }

  /** A statement whose rounds may run in any order. */
  private String fold(String k) {
    String operand = dice.pick("v", "v", value(k));
    return dice.pick(
        "s += " + operand + ";\n",
        "s = s - " + operand + " + 1;\n",
        "t ^= " + operand + ";\n",
        "t = Math.min(" + operand + ", t);\n",
        "f = Math.max(f, " + operand + ");\n",
        "z |= " + operand + " == 3;\n",
        Text.when(operand + " > n", dice.pick("s++;\n", "continue;\n")),
        "grid["
            + own(k)
            + "]"
            + dice.pick(" += ", " = ")
            + "("
            + element
            + ") ("
            + operand
            + ");\n",
        "out[cell] += " + operand + ";\n");
  }

  private String ordered(String k) {
    String operand = dice.pick("v", "v", value(k));
    String inner = "k" + names++;
    return dice.pick(
        "s = s * 31 + " + operand + ";\n",
        "f += (" + operand + ") % 1000 * 0.37f;\n",
        "f += (" + operand + ") % 1000 * 0.37f;\n",
        "t = t * 3 + (s > 0 ? " + operand + " : " + k + ");\n",
        Text.when(operand + " > s", "s = " + operand + ";\nt = " + k + ";\n"),
        "s += " + operand + ";\ngrid[" + own(k) + "] = (" + element + ") s;\n",
        Text.when(dice.pick(k + " != i", "v > 0"), "s = s * 3 + " + value(k) + ";\n", "t--;\n"),
        "out[cell] = out[cell] * 5 + " + operand + ";\n",
        Text.when(k + " > 0", "grid[" + own(k) + "] += grid[" + own(k + " - 1") + "];\n"),
        Text.when("(v & 63) == 5", "break;\n"),
        Text.block(
            "for (int # = 0; # < n; #++)".replace("#", inner),
            "s = s * 7 + b[" + inner + "] + v;\n"));
  }

  private String value(String k) {
    String here = "a[" + own(k) + "]";
    return dice.pick(
        here,
        here,
        here + " * b[" + k + "]",
        here + " / 7",
        "grid[" + own(k) + "]",
        "b[" + here + " & 7]",
        "b[i + " + k + "]",
        "b[" + here + " & 1023]",
        "(" + k + " + 1 < m ? a[" + own(k + " + 1") + "] : n)",
        "(i + 2 * " + k + " < m ? b[i + 2 * " + k + "] : 0)",
        "(" + k + " <= i ? b[i - " + k + "] : 1)",
        here + dice.pick(" / d", " % d", " / (d | 1)"),
        "Math." + dice.pick("floorMod", "floorDiv") + "(b[" + own(k) + "], d)");
  }

  /** The place of a round's element, which no other index has. */
  private String own(String round) {
    return isRow
        ? "cell * m + " + round
        : hasPlanes ? "(j * m + " + round + ") * rows + i" : "(" + round + ") * rows + i";
  }
}
