package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes an index kernel of a shape that the compiler rewrites for speed: one for tiles, for
 * vectors, for loops with bounds from data, for bins, or for stencils. Its launches are large
 * enough to take those paths.
 */
final class TunedWriter {
  private final long seed;
  private final Dice dice;
  private final Signature signature = new Signature();
  private final StringBuilder helpers = new StringBuilder();
  private final List<String> indices = new ArrayList<>();

  /** The counters and labels of the loops around the statement that is being written. */
  private final List<String> counters = new ArrayList<>();

  private int names;

  TunedWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
  }

  RandomKernel write() {
    int shape = dice.between(0, 12);
    int count = shape < 5 ? dice.pick(1, 2, 2, 2, 2, 3) : shape >= 9 ? dice.pick(1, 2) : 1;
    String cell = "i0";
    for (int axis = 0; axis < count; axis++) {
      indices.add("i" + axis);
      signature.declare("@Index int", "i" + axis, Role.INDEX, axis);
    }
    for (int axis = 1; axis < count; axis++) {
      signature.declare("int", "p" + axis, Role.PITCH, axis);
      cell = "(" + cell + ") * p" + axis + " + i" + axis;
    }
    signature.declare("int", "n", Role.BOUNDED, 0);
    signature.declare("int[]", "a", Role.INPUT, 0);
    signature.declare("int[]", "b", Role.INPUT, 0);
    signature.declare("int[]", "out", shape == 9 ? Role.TALLY : Role.OUTPUT, 0);
    String body =
        "int cell = "
            + cell
            + ";\nint s = 1;\nint t = "
            + dice.pick("2", "n", index())
            + ";\n"
            + (shape < 5
                ? tile()
                : shape == 5
                    ? vector()
                    : shape == 6 ? flat() : shape < 9 ? walk() : shape == 9 ? bins() : stencil());
    List<Integer> extents =
        shape == 9 && count == 1
            ? List.of(1003, 17_001, 20_000)
            : count == 1
                ? List.of(256, 1003, 4099, 17_001)
                : count == 2 ? List.of(9, 128, 131, 131, 160) : List.of(2, 9, 9, 130);
    return signature.kernel(seed, helpers, body, extents);
  }

  private String tile() {
    String guard = dice.percent(35) ? Text.when(place(), dice.pick("return;\n", "t = 9;\n")) : "";
    String work =
        indices.size() > 1 && dice.percent(25)
            ? statement(0)
            : loop(2) + (dice.percent(30) ? statement(1) : "");
    return guard + work + (dice.percent(25) ? Text.when(condition(), store(), store()) : store());
  }

  private String vector() {
    String guard =
        dice.percent(50) ? Text.when(place(), dice.pick("return;\n", "t = b[i0];\n")) : "";
    String own =
        dice.pick("a[cell]", "out[i0]", "t > 0 ? b[i0] : a[i0]", "a[i0] / (b[i0] & 7 | 8)");
    return guard
        + "s += "
        + own
        + ";\n"
        + store()
        + (dice.percent(40) ? Text.when(dice.pick("s > t", place()), "out[i0] += b[i0];\n") : "");
  }

  /** One index stands for a row and a column. */
  private String flat() {
    String width = dice.pick("n", "n", "7");
    String column = dice.pick("i0 % " + width, "i0 - y * " + width);
    List<String> guards =
        dice.shuffled(
            List.of("x > 0", "y > 0", "x < " + width + " - 1", "y < 90", "x != 2", "y >= n"));
    String near =
        dice.pick(
            "cell - 1",
            "i0 + 1",
            "i0 - " + width,
            "i0 + " + width,
            "cell - " + width + " - 1",
            "x * 3 + y");
    return "int y = i0 / "
        + width
        + ";\nint x = "
        + column
        + ";\n"
        + Text.when(
            String.join(" && ", guards.subList(0, dice.between(1, 4))), "s += a[" + near + "];\n")
        + store();
  }

  /** The loop ends after a few rounds, or else faults in its first. */
  private String walk() {
    String bound = dice.pick("b[i0]", "b[i0]", "b[i0 + 1] + n");
    String start = dice.pick("Math.max(" + bound + ", -9) - (a[i0] & 7)", bound + " - 5");
    String header =
        "for (int k = "
            + start
            + "; k"
            + dice.pick(" < ", " < ", " <= ")
            + bound
            + "; k += "
            + dice.pick("1", "1", "2", "3", "1, t += 2")
            + ")";
    StringBuilder body =
        new StringBuilder(
            "int at = k * "
                + dice.pick("2", "n", "-1")
                + " + "
                + dice.pick("7", "i0", "40")
                + ";\n");
    body.append("s = s * 31 + a[k + ").append(dice.pick("7", "7", "9", "n")).append("];\n");
    for (int count = dice.between(0, 2); count > 0; count--) {
      String load =
          dice.pick(
              "a[at]",
              "b[at + 1]",
              "a[b[k + 7]]",
              "b[t++ & 63]",
              "a[t + k]",
              "b[(k << 1) + 14]",
              "a[a[b[i0]]]");
      String step = dice.pick("t += ", "s ^= ", "s ^= ", "out[cell] += ") + load + ";\n";
      body.append(
          dice.percent(70)
              ? step
              : Text.when("(s & 3) == 0", dice.pick(step, "continue;\n", "break;\n")));
    }
    return Text.block(header, body.toString()) + store();
  }

  private String bins() {
    String bin = dice.pick("a[cell]", "a[cell] & 63", "i0 % 5", "b[i0] + n");
    String amount = dice.pick("1", "b[cell]");
    String add =
        dice.pick(
                "Atomics.add(out, #, @);\n",
                "Atomics.max(out, #, @);\n",
                "out[#] += @;\n",
                "out[#] ^= @;\n",
                "out[#] *= @ | 1;\n",
                "out[#] = Math.min(@, out[#]);\n",
                "if (@ > out[#]) out[#] = @;\n",
                "if (out[a[cell]] < 90) out[a[cell]]++;\n",
                "out[b[i0]] = out[b[i0]] == 5 ? 0 : out[b[i0]] + 1;\n")
            .replace("#", bin)
            .replace("@", amount);
    return dice.pick(
        add,
        Text.when(condition(), add),
        Text.block("for (int k = 0; k < n; k++)", add),
        Text.when(place(), "return;\n") + add);
  }

  private String stencil() {
    StencilWriter stencil = new StencilWriter(dice, seed);
    helpers.append(stencil.helpers());
    int last = indices.size() - 1;
    return stencil.write(indices.get(last), last == 0 ? "out.length" : "p" + last, store());
  }

  private String store() {
    return "out[cell]" + dice.pick(" = ", " = ", " += ") + "s * 7 + t;\n";
  }

  private String loop(int depth) {
    String k = "k" + names++;
    String limit = dice.percent(85) ? dice.pick("n", "n", "3") : "(" + index() + " & 3)";
    counters.add(k);
    String body =
        "s = s * 31 + "
            + load(index())
            + " * "
            + load(index())
            + ";\n"
            + (dice.percent(60) ? statement(depth - 1) : "");
    counters.remove(k);
    return Text.block(
        k + ": for (int " + k + " = 0; " + k + " < " + limit + "; " + k + "++)", body);
  }

  private String statement(int depth) {
    return dice.either(3, () -> dice.pick("s", "t") + dice.pick(" += ", " ^= ") + value() + ";\n")
        .or(2, () -> Text.when(condition(), "s += " + value() + ";\n", "t -= " + value() + ";\n"))
        .orAny(
            counters,
            2,
            k -> Text.when(condition(), dice.pick("break ", "continue ") + k + ";\n") + "t++;\n")
        .or(
            1,
            () ->
                Text.block(
                    "switch (" + value() + " & 3)",
                    "case 0:\ns++;\ncase 1:\nt ^= s;\nbreak;\ndefault:\nt--;\n"))
        .or(1, this::call)
        .orIf(depth > 0, 2, () -> loop(depth))
        .roll();
  }

  private String call() {
    String name = "helper" + seed + "_" + names++;
    String leave =
        dice.percent(40) ? Text.when(dice.pick("k == 2", "sum > 9"), "return -sum;\n") : "";
    helpers.append(
        Text.block(
            "static int " + name + "(int[] array, int at, int n)",
            "int sum = 0;\n"
                + Text.block("for (int k = 0; k < n; k++)", leave + "sum += array[at + k];\n")
                + "return sum;\n"));
    return "t += " + name + "(b, " + index() + ", n);\n";
  }

  private String value() {
    return dice.pick("s", "t", "n", index(), load(index()), load("cell"), load("(s & 7)"));
  }

  private String load(String base) {
    return dice.pick("a", "b")
        + "["
        + base
        + (counters.isEmpty() ? "" : " + " + dice.pick(counters))
        + "]";
  }

  private String condition() {
    return dice.pick(
        place(),
        "(" + value() + " & 1) == 0",
        "n > 3",
        counters.isEmpty() ? "s > t" : dice.pick(counters) + " == 1");
  }

  /** A condition on the indices alone. */
  private String place() {
    return dice.pick(
        index() + " < n",
        index() + " == 5",
        index() + " > 126",
        index() + " > " + index(),
        "(" + index() + " & 1) == 0");
  }

  private String index() {
    return dice.pick(indices);
  }
}
