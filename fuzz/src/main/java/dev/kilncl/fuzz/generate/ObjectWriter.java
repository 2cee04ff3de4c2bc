package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.ObjectExpressions.Helper;
import dev.kilncl.fuzz.generate.ObjectExpressions.Local;
import dev.kilncl.fuzz.generate.ObjectTypes.Kind;
import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.ArrayList;
import java.util.List;

/** Writes a kernel with objects, nulls, arrays of any size, handlers and recursion. */
final class ObjectWriter {
  private final long seed;
  private final Dice dice;
  private final List<Helper> helpers = new ArrayList<>();
  private ObjectExpressions values;
  private int names;

  ObjectWriter(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
    values = new ObjectExpressions(dice, helpers);
  }

  RandomKernel write() {
    StringBuilder members = new StringBuilder(ObjectTypes.SOURCE);
    for (int count = dice.between(0, 2); count > 0; count--) {
      members.append(helper());
    }
    values = new ObjectExpressions(dice, helpers);
    values.locals.add(new Local("x", Kind.NUMBER));
    StringBuilder body = new StringBuilder("int x = i * 37 + given;\n");
    body.append(declarations(dice.between(2, 4)))
        .append(sequence(dice.between(2, 4), 2, List.of()));
    body.append("long sum = 0;\n");
    values.locals.forEach(
        local -> body.append("sum = 31 * sum + ").append(digest(local)).append(";\n"));
    body.append("out[i] = sum;\n");
    members.append(
        Text.block(
            "@Kernel\nstatic void "
                + RandomKernel.method(seed)
                + "(@Index int i, int given, long[] out)",
            body.toString()));
    return new RandomKernel(
        seed,
        Text.layOut(members.toString().replace("#", Long.toString(seed))),
        List.of(
            new Parameter("i", Role.INDEX, 0),
            new Parameter("given", Role.SCALAR, 0),
            new Parameter("out", Role.OUTPUT, 0)),
        List.of(),
        null);
  }

  private static String digest(Local local) {
    String name = local.name();
    return switch (local.kind()) {
      case NUMBER -> name;
      case CELL, VALUE, CELLS -> Text.call("digest#", name);
      case BOX -> Text.call("java.util.Objects.hashCode", name);
      case ROW -> Text.call("java.util.Arrays.hashCode", name);
      case FUNCTION -> name + ".applyAsInt(-3)";
    };
  }

  private Kind kind() {
    return dice.percent(30) ? Kind.CELL : dice.pick(List.of(Kind.values()));
  }

  private Local add(Kind kind) {
    Local local = new Local("v" + names++, kind);
    values.locals.add(local);
    return local;
  }

  private String helper() {
    Helper helper =
        new Helper(
            "helper#x" + helpers.size(), kind(), List.of(Kind.NUMBER, kind()), dice.percent(50));
    values = new ObjectExpressions(dice, helpers);
    List<String> parameters =
        new ArrayList<>(helper.isRecursive() ? List.of("int levels") : List.of());
    helper.parameters().forEach(kind -> parameters.add(kind.source + " " + add(kind).name()));
    StringBuilder body = new StringBuilder(declarations(dice.between(0, 1)));
    if (helper.isRecursive()) {
      body.append(Text.when("levels == 0", giveBack(helper)));
      for (int calls = dice.between(1, 2); calls > 0; calls--) {
        String call = values.call(helper, "levels - 1", 1);
        String first = dice.percent(25) ? values.of(helper.result(), 0) : call;
        String name = add(helper.result()).name();
        body.append(Text.assign(helper.result().source + " " + name, first));
        if (!first.equals(call)) {
          body.append(attempt(Text.assign(name, call), 1, List.of()));
        }
      }
    }
    body.append(sequence(dice.between(0, 2), 1, List.of(giveBack(helper))))
        .append(giveBack(helper));
    helpers.add(helper);
    return Text.block(
        "static "
            + helper.result().source
            + " "
            + helper.name()
            + "("
            + String.join(", ", parameters)
            + ")",
        body.toString());
  }

  private String giveBack(Helper helper) {
    return "return " + Text.statement(values.of(helper.result(), 1));
  }

  private String declarations(int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      Kind kind = kind();
      String value = values.of(kind, 1);
      text.append(Text.assign(kind.source + " " + add(kind).name(), value));
    }
    return text.toString();
  }

  /** Takes the statements that may leave this place. */
  private String sequence(int count, int depth, List<String> jumps) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(statement(depth, jumps));
    }
    return text.toString();
  }

  private String block(int depth, List<String> jumps) {
    return sequence(dice.between(1, 2), depth - 1, jumps);
  }

  private String statement(int depth, List<String> jumps) {
    return dice.either(6, () -> assignment(dice.pick(values.locals)))
        .orAny(
            values.locals(Kind.CELL),
            4,
            cell ->
                dice.percent(50)
                    ? Text.assign(cell.name() + ".next", values.of(Kind.CELL, 1))
                    : cell.name() + ".n += " + Text.statement(values.number(1)))
        .orAny(
            values.locals(Kind.ROW),
            3,
            row -> Text.assign(Text.element(row.name(), values.index(0)), values.number(1)))
        .orAny(
            values.locals(Kind.CELLS),
            3,
            row -> Text.assign(Text.element(row.name(), values.index(0)), values.of(Kind.CELL, 1)))
        .orAny(jumps, 2, jump -> Text.when(values.condition(0), jump))
        .orIf(
            depth > 0,
            2,
            () -> Text.when(values.condition(1), block(depth, jumps), block(depth, jumps)))
        .orIf(depth > 0, 4, () -> loop(depth, jumps))
        .orIf(depth > 0, 3, () -> attempt("", depth, jumps))
        .roll();
  }

  private String assignment(Local local) {
    return Text.assign(local.name(), values.of(local.kind(), 2));
  }

  private String loop(int depth, List<String> jumps) {
    String counter = "k" + names++;
    List<String> inner = new ArrayList<>(jumps);
    inner.addAll(List.of("break;\n", "continue;\n"));
    String end = dice.percent(50) ? "3" : Text.binary(values.number(0), "&", "3");
    String change = dice.pick(values.locals(Kind.NUMBER)).name() + " += " + counter + ";\n";
    return Text.block(
        "for (int %s = 0; %1$s < %s; %1$s++)".formatted(counter, end),
        change + block(depth, inner));
  }

  private String attempt(String first, int depth, List<String> jumps) {
    List<String> inner = new ArrayList<>(jumps);
    inner.add("throw new Oops#(" + Text.bare(values.number(0)) + ");\n");
    inner.add("throw new IllegalStateException(\"at \" + " + values.number(0) + ");\n");
    StringBuilder text = new StringBuilder("try {\n" + first).append(block(depth, inner));
    String caught = "e" + names++;
    String number = dice.pick(values.locals(Kind.NUMBER)).name();
    if (dice.percent(50)) {
      text.append("} catch (Oops# %s) {\n%s += %1$s.code;\n".formatted(caught, number));
    }
    String type =
        dice.pick(
            "RuntimeException",
            "RuntimeException",
            "NullPointerException",
            "IndexOutOfBoundsException | ClassCastException",
            "IllegalStateException | ArithmeticException");
    text.append("} catch (%s %s) {\n%s ^= 5;\n".formatted(type, caught, number))
        .append(sequence(dice.between(0, 1), 0, jumps));
    return text.append(dice.percent(35) ? "} finally {\n" + statement(0, jumps) : "")
        .append("}\n")
        .toString();
  }
}
