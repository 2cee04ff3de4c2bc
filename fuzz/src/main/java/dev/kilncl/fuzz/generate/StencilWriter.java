package dev.kilncl.fuzz.generate;

import java.util.ArrayList;
import java.util.List;

/**
 * Writes statements that load the neighbours of index {@code x}, with the edges of a row treated in
 * the ways that people spell. They add to {@code s}, and use {@code t}, {@code n} and {@code w}.
 */
final class StencilWriter {
  private final Dice dice;
  private final String clamp;
  private final List<String> offsets = new ArrayList<>(List.of("1", "2", "n"));
  private int names;

  StencilWriter(Dice dice, long seed) {
    this.dice = dice;
    clamp = "clamp" + seed;
  }

  String helpers() {
    return Text.block(
        "static int " + clamp + "(int v, int last)",
        Text.when("v < 0", "return 0;\n") + "return v > last ? last : v;\n");
  }

  /** Takes the fastest index, its extent or more, and the statement that stores the result. */
  String write(String index, String pitch, String store) {
    StringBuilder code = new StringBuilder();
    code.append("int w = ")
        .append(dice.pick(pitch, pitch, pitch, "64", "n * 11 + 40", "n + 4"))
        .append(";\n");
    code.append("int x = ")
        .append(dice.pick(index, index, index, index + " % w", "w - 1 - " + index, "2 * " + index))
        .append(";\n");
    if (dice.percent(20)) {
      code.append(Text.when(guard("x"), dice.pick("", store) + "return;\n"));
    }
    for (int count = dice.between(1, 3); count > 0; count--) {
      code.append(statement(2)).append(dice.percent(10) ? store : "");
    }
    return code + store;
  }

  private String statement(int depth) {
    return dice.either(4, () -> add(place(near())))
        .or(2, this::reassigned)
        .or(2, this::guarded)
        .or(
            1,
            () ->
                "t += (s & 3) == 0 || (s > t && a["
                    + place(near())
                    + "] > 0) ? 1 : "
                    + near()
                    + " / w;\n")
        .orIf(
            depth > 0,
            1,
            () ->
                Text.when(dice.pick("(s & 1) == 0", "n > 3", guard(near())), statement(depth - 1)))
        .orIf(depth > 0, 3, () -> window(depth))
        .or(1, this::clipped)
        .roll();
  }

  private String window(int depth) {
    String d = "d" + names++;
    String radius = dice.pick("1", "1", "2", "n");
    offsets.add(d);
    offsets.add(d);
    String skip =
        dice.percent(25)
            ? Text.when(
                dice.pick(d + " == 0", guard("x + " + d)),
                dice.pick("continue;\n", "continue;\n", "break;\n"))
            : "";
    String body = skip + statement(depth - 1);
    offsets.removeIf(d::equals);
    return Text.block("for (int %1$s = -%2$s; %1$s <= %2$s; %1$s++)".formatted(d, radius), body);
  }

  private String clipped() {
    String k = "k" + names++;
    return dice.percent(50)
        ? Text.block(
            "for (int %1$s = Math.max(x - n, 0); %1$s <= Math.min(x + n, w - 1); %1$s++)"
                .formatted(k),
            add(k))
        : Text.block("for (int %1$s = x - 1; %1$s <= x + n; %1$s++)".formatted(k), add(place(k)));
  }

  private String reassigned() {
    String at = "at" + names++;
    return "int "
        + at
        + " = "
        + near()
        + ";\n"
        + Text.when(at + " < 0", at + dice.pick(" = 0;\n", " += w;\n", " = -" + at + ";\n"))
        + Text.when(
            at + dice.pick(" >= w", " > w - 1", " == w"), at + dice.pick(" = w - 1;\n", " -= w;\n"))
        + add(dice.pick(at, clamp + "(" + at + ", w - 1)"));
  }

  private String guarded() {
    String at = near();
    String inside = at + " >= 0 && " + at + " < w";
    return dice.pick(
        Text.when(inside, add(at) + "t++;\n"),
        "s += " + inside + " ? b[" + at + "] : 7;\n",
        "s += s > t && " + inside + " ? b[" + at + "] : 7;\n");
  }

  private String add(String index) {
    return "s = s * 31 + " + dice.pick("a", "b") + "[" + index + "];\n";
  }

  /** Some values wrap around within a strip. */
  private String near() {
    return "(x"
        + dice.pick(" + ", " - ")
        + (dice.percent(4) ? "2147483600" : dice.pick(offsets))
        + ")";
  }

  private String place(String at) {
    return dice.pick(
            "Math.min(Math.max(#, 0), w - 1)",
            "Math.max(0, Math.min(w - 1, #))",
            clamp + "(#, w - 1)",
            "(# < 0 ? 0 : # >= w ? w - 1 : #)",
            "Math.floorMod(#, w)",
            "Math.floorMod(#, -w) + w - 1",
            "(# + w) % w",
            "Math.abs(#) % w",
            "Math.abs(# % w)",
            "(# & 63)",
            "(# & (w - 1))",
            "(# >> 6 & 63)",
            "(# >>> n & 63)",
            "(Math.floorDiv(#, w) & 63)")
        .replace("#", at);
  }

  private String guard(String at) {
    return at + dice.pick(" < n", " <= 0", " == w - 1", " != 70", " >= w - n", " > x + n - 3");
  }
}
