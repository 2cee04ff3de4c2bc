package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.List;

/**
 * Writes a kernel that maps each floating element through a helper of a few exact operations. The
 * other families' kernels are too tangled for a driver to make vectors of their loops, or have no
 * floating values.
 */
final class MapWriter {
  private final long seed;
  private final Dice dice;
  private final Primitive type;

  MapWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
    type = dice.percent(60) ? Primitive.FLOAT : Primitive.DOUBLE;
  }

  RandomKernel write() {
    // Stores of long and of byte may alias what the driver itself keeps.
    Primitive result =
        dice.pick(
            List.of(Primitive.LONG, Primitive.LONG, Primitive.BYTE, Primitive.INT, type, type));
    String helper = "helper" + seed;
    String value = Text.cast(result, value(2));
    String mapping =
        Text.block(
            "static %s %s(%3$s x, %3$s y)".formatted(result.source(), helper, type.source()),
            "return "
                + Text.statement(
                    dice.percent(70)
                        ? Text.ternary(condition(), value, Text.cast(result, value(2)))
                        : value));
    String kernel =
        Text.block(
            "@Kernel\nstatic void %s(@Index int i, %s y, %2$s[] in, %s[] out)"
                .formatted(RandomKernel.method(seed), type.source(), result.source()),
            "out[i] = " + helper + "(in[i], " + dice.pick("y", "y", "y", constant()) + ");\n");
    return new RandomKernel(
        seed,
        Text.layOut(mapping + kernel),
        List.of(
            new Parameter("i", Role.INDEX, 0),
            new Parameter("y", Role.SCALAR, 0),
            new Parameter("in", Role.INPUT, 0),
            new Parameter("out", Role.OUTPUT, 0)),
        List.of(67, 256, 1003),
        null);
  }

  private String condition() {
    return Text.binary("x", dice.pick("<", ">", ">=", "!="), dice.pick("0", "y", constant()));
  }

  private String value(int depth) {
    if (depth == 0) {
      return dice.pick("x", "x", "x", "y", constant());
    }
    String owner = type == Primitive.FLOAT ? "FloatMath." : "Math.";
    String operand = value(depth - 1);
    return dice.either(6, () -> Text.call(owner + dice.pick("floor", "ceil", "rint"), operand))
        .or(3, () -> Text.binary(operand, dice.pick("+", "-", "*", "/"), value(0)))
        .or(1, () -> Text.cast(type, Text.call("Math.round", operand)))
        .or(1, () -> Text.call(dice.pick("Math.abs", "Math.signum", owner + "sqrt"), operand))
        .or(1, () -> Text.call(dice.pick("Math.min", "Math.max"), operand, value(0)))
        .roll();
  }

  private String constant() {
    return dice.percent(70)
        ? Text.cast(type, dice.pick("0.0", "-0.0", "0.5", "1"))
        : Literals.of(dice, type);
  }
}
