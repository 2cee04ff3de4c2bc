package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.List;

/** Writes a kernel like a matrix product, whose indices share loads along two axes. */
final class ProductWriter {
  private final long seed;
  private final Dice dice;
  private final Signature signature = new Signature();
  private int names;

  ProductWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
  }

  RandomKernel write() {
    signature.declare("@Index int", "i", Role.INDEX, 0);
    signature.declare("@Index int", "j", Role.INDEX, 1);
    signature.declare("int", "rows", Role.PITCH, 0);
    signature.declare("int", "columns", Role.PITCH, 1);
    signature.declare("int", "n", Role.BOUNDED, 0);
    signature.declare(dice.pick("int[]", "int[]", "byte[]", "short[]"), "a", Role.INPUT, 0);
    signature.declare("int[]", "b", Role.INPUT, 0);
    signature.declare("int[]", "out", Role.OUTPUT, 0);
    StringBuilder body = new StringBuilder("int cell = i * columns + j;\nint s = ");
    body.append(dice.pick("0", "0", "n", "b[j]", "a[i] - j")).append(";\nfloat f = 0.1f;\n");
    body.append(dice.pick("", "", "", "out[cell] = 0;\n", "out[cell] *= 3;\n"));
    for (int loops = dice.pick(1, 1, 1, 2); loops > 0; loops--) {
      body.append(
          dice.pick(
              loop(),
              loop(),
              Text.when(guard(), loop()),
              Text.when(guard(), loop(), "s--;\n"),
              Text.when(guard(), "return;\n") + loop()));
    }
    String store = "out[cell]" + dice.pick(" = ", " += ") + "s * 31 + Float.floatToIntBits(f);\n";
    body.append(dice.percent(20) ? Text.when("s > n", store) : store);
    return signature.kernel(seed, "", body, List.of(1, 9, 64, 67, 130));
  }

  private String guard() {
    return dice.pick(
        "i < n || j > 60", "j <= i", "n > 3", "i >= 3 && j < columns - 2", "(b[i] & 1) == 0");
  }

  private String loop() {
    String header =
        dice.pick(
            "# = 0; # < n; #++",
            "# = 0; # < n; #++",
            "# = 1; # <= n + 9; #++",
            "# = 0; # < 2 * n; # += 3");
    String left = dice.pick("a[i * n + #]", "a[# * rows + i]", "a[i + #]", "a[(i - 3) * n + #]");
    String right = dice.pick("b[# * columns + j]", "b[j * n + #]", "b[2 * j + #]");
    String step =
        dice.pick(
            "s += L * R;\n",
            "s = s * 31 + L * R;\n",
            "f += L % 100 * 0.37f * (R % 100);\n",
            "out[cell] += L * R;\n",
            "s = Math.min(s, L + R + #);\n",
            "s += (L - a[i]) * (R - b[j]) * b[#];\n",
            "s += L * R + b[i + #] * a[j + #];\n",
            "int v = L - R;\n" + Text.when("v > s", "s = v;\nf = #;\n"));
    return Text.block("for (int " + header + ")", step.replace("L", left).replace("R", right))
        .replace("#", "k" + names++);
  }
}
