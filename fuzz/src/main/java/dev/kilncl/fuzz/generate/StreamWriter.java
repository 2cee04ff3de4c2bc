package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.List;

/** Writes a kernel that streams through channels of narrow elements, for tiles and their runs. */
final class StreamWriter {
  private final long seed;
  private final Dice dice;
  private final Signature signature = new Signature();
  private final boolean isPlane;

  StreamWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
    isPlane = dice.percent(50);
  }

  RandomKernel write() {
    if (isPlane) {
      signature.declare("@Index int", "y", Role.INDEX, 0);
    }
    signature.declare("@Index int", "x", Role.INDEX, isPlane ? 1 : 0);
    signature.declare("int", "width", Role.PITCH, isPlane ? 1 : 0);
    signature.declare("int", "n", Role.BOUNDED, 0);
    String result = dice.pick("byte", "byte", "short", "char", "int", "long", "float");
    signature.declare(
        dice.pick("byte", "byte", "short", "char", "int", "long") + "[]", "a", Role.INPUT, 0);
    signature.declare("int[]", "b", Role.INPUT, 0);
    signature.declare(result + "[]", "out", Role.OUTPUT, 0);
    StringBuilder body =
        new StringBuilder(isPlane ? "int cell = y * width + x;\n" : "int cell = x;\n");
    body.append("long s = n;\n");
    body.append(dice.percent(25) ? Text.when(guard(), "return;\n") : "");
    for (int count = dice.pick(1, 2, 3); count > 0; count--) {
      body.append(step());
    }
    String store =
        dice.pick(
                "out[cell] = #;\n",
                "out[cell] = #;\n",
                "out[cell] += #;\n",
                "if (out[cell] > 0) out[cell] = (" + result + ") b[(int) out[cell] & 1023];\n",
                isPlane
                    ? "out[cell] = #;\n"
                    : "int plane = (int) s & 3;\nout[plane * width + x] = #;\n",
                "out[2 * cell] = #;\nout[2 * cell + 1] = 1;\n")
            .replace("#", "(" + result + ") (s % 100003)");
    body.append(dice.percent(20) ? Text.when(dice.pick(guard(), "s > 0"), store) : store);
    return signature.kernel(
        seed, "", body, isPlane ? List.of(2, 5, 132, 136, 137) : List.of(256, 1003, 1024, 4099));
  }

  private String guard() {
    return dice.pick(
        "x < 2", "x >= width - 1", "cell % 3 == 0", "n > 3", isPlane ? "y > 1" : "x > 900");
  }

  private String step() {
    String add = "s = s * 31 + " + load() + ";\n";
    return dice.pick(
        add,
        add,
        add,
        Text.when(guard(), add),
        Text.block("for (int c = 0; c < 3; c++)", "s = s * 7 + a[3 * cell + c];\n"),
        Text.block("for (int c = 0; c < n; c++)", "s = s * 7 + a[cell + c * width];\n"));
  }

  private String load() {
    return dice.pick(
        "a[cell]",
        "a[cell + 1]",
        "a[3 * cell + 2]",
        "a[(cell << 2) + 17]",
        "a[2 * cell + width]",
        "a[cell + 4 * n + 48]",
        "a[cell + n + 12]",
        "(x > 0 ? a[cell - 1] : 0)",
        "b[x]",
        "b[a[cell] > 0 ? 1 : 0]",
        "b[(int) a[cell] & 1023]",
        "a[cell] / (b[cell] & 4095)",
        isPlane ? "a[(b[y] & 1) * width + x]" : "a[x / 2]",
        "a[cell - x + (x + width - 1) % width]");
  }
}
